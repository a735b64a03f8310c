"""What files would hold after a tool's edits, patches or commands, worked out without running any.

This catches commands as agents write them. What a disguised one did shows when the turn ends.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from draft_stability.util.errors import StabilityError
from draft_stability.util.files import read_text

# `shlex` knows neither heredocs nor Windows paths, and gives up at an unclosed quotation mark.
_HEREDOC = re.compile(r"""(?<!<)<<-? ?['"\\]?(\w+)['"]?(.*)(?s:.*?)(?:^\t*\1$|\Z)""", re.MULTILINE)
_TOKEN = re.compile(r"""#.*|([;&|()`\n])|((?:"(?:\\.|[^"\\])*"?|'[^']*'?|[^\s;&|()`'"])+)""")
_OUR_NAME = re.compile(r"(?:.*[/\\]|-m)?draft[-_]stability(?:\.exe|@.*)?", re.IGNORECASE)
_TEXT_TOOLS = frozenset({"echo", "printf", "grep", "rg", "git"})
_BEFORE_A_SCRIPT = re.compile(r"-[a-z]{0,3}c|-command|eval", re.IGNORECASE)

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

BEGIN, _END = "*** Begin Patch", "*** End Patch"
# In an update, a line that starts with one space is context, whatever it looks like.
_HEADER = re.compile(
    r"\n(?:  +|\t+)?\*\*\* (Add|Delete|Update) File: (.+)(?:\n\*\*\* Move to: (.+))?"
)
_END_OF_FILE = "\n*** End of File"
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
    | dict.fromkeys(["\u00a0", "\u202f", "\u205f", "\u3000", *map(chr, range(0x2002, 0x200B))], " ")
)
# Codex searches the whole file in each of these ways before it tries the next.
_WAYS_TO_COMPARE: tuple[Callable[[str], str], ...] = (
    *(str, str.rstrip, str.strip),
    lambda line: line.strip().translate(_PLAIN_PUNCTUATION),
)


class EditFails(StabilityError):
    """The agent's own tool would reject this edit."""


def commands_in(script: str) -> Iterator[list[str]]:
    """Give the words of each command in a script, and in those that it hands to other shells."""
    text = _HEREDOC.sub(r"\2", script.replace("\r\n", "\n")).replace("\\\n", " ")
    words: list[str] = []
    for separator, word in [*_TOKEN.findall(text), (";", "")]:
        if word:
            words.append(word[1:].removesuffix(word[0]) if word[0] in "'\"" else word)
            if word[0] in "'\"" and words[1:] and _BEFORE_A_SCRIPT.fullmatch(words[-2]):
                yield from () if words[0] in _TEXT_TOOLS else commands_in(words[-1])
        elif separator and words:
            yield words
            words = []


def our_calls(script: str) -> Iterator[list[str]]:
    """Give the arguments of each run of draft-stability in a script, whatever launches it."""
    for words in commands_in(script):
        for index, word in enumerate(words):
            if word in _TEXT_TOOLS:
                break
            if _OUR_NAME.fullmatch(word):
                yield words[index + 1 :]


def requests_in(script: str) -> Iterator[str]:
    """Give the commands and flags that a script passes to draft-stability, to act on."""
    for arguments in our_calls(script):
        words = arguments[: [*arguments, "--"].index("--")]
        # A flag may be cut short. With the first two, a command decides nothing.
        flags = [
            flag
            for flag in ("--help", "--prune", "--release")
            if any(len(word) > len("--") and flag.startswith(word) for word in words)
        ]
        if {"-h", "--help", "--prune"}.isdisjoint([*words, *flags]):
            yield from (*words[:1], *flags)


def located(cwd: Path, name: str) -> Path:
    """Resolve a file's name as agents give it: relative, absolute, under `~` or as a URI."""
    if name.startswith("file://"):
        name = unquote(name.removeprefix("file://"))
    if os.name == "nt":
        name = re.sub(r"^/(?=[A-Za-z]:)", "", name)
    return (cwd / (Path.home() / name[2:] if name.startswith("~/") else name)).resolve()


class PendingFiles:
    """The files on disk, seen through the edits made so far."""

    def __init__(self, cwd: Path) -> None:
        self.cwd = cwd
        self.changes: dict[Path, str | None] = {}

    def exists(self, name: str) -> bool:
        """Whether there would be such a file by now."""
        path = located(self.cwd, name)
        return self.changes[path] is not None if path in self.changes else path.is_file()

    def read(self, name: str) -> str:
        """Give the text that a file would have by now."""
        if not self.exists(name):
            raise EditFails(f"{name} does not exist.")
        path = located(self.cwd, name)
        pending = self.changes.get(path)
        return read_text(path) if pending is None else pending

    def write(self, name: str, text: str) -> None:
        """Note a file's new text, as it would be read back."""
        self.changes[located(self.cwd, name)] = _with_plain_newlines(text).removeprefix("\ufeff")

    def delete(self, name: str) -> None:
        """Note that a file would be gone."""
        if not self.exists(name):
            raise EditFails(f"{name} does not exist.")
        self.changes[located(self.cwd, name)] = None

    def replace(self, name: str, old: str, new: str, everywhere: bool = False) -> None:
        """Replace a passage, which must occur just once unless `everywhere` is set."""
        old, new = _with_plain_newlines(old).removeprefix("\ufeff"), _with_plain_newlines(new)
        if not old:
            if self.exists(name) and self.read(name).strip():
                raise EditFails(f"{name} exists already.")
            self.write(name, new)
            return
        text = self.read(name)
        # Tools take straight quotation marks for curly ones.
        start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
        found = old if old in text else text[start : start + len(old)]
        if start < 0 or (text.count(found) > 1 and not everywhere):
            raise EditFails(f"The passage is not in {name} exactly once.")
        self.write(name, text.replace(found, new))


def apply_patch(patch: str, files: PendingFiles) -> None:
    """Make a patch's changes in `files`, or raise `EditFails`."""
    body, end, _ = patch.replace("\r\n", "\n").partition(BEGIN)[2].rpartition(_END)
    if not end:
        raise EditFails("The patch lacks its first or last line.")
    found = _HEADER.split(body.rstrip(" \t").removesuffix("\n"))[1:]
    for at in range(0, len(found), 4):
        action, name, new_name, chunks = found[at : at + 4]
        text = _patched(files.read(name.strip()) if action == "Update" else "", chunks)
        if action == "Delete" or new_name:
            files.delete(name.strip())
        if action != "Delete":
            files.write((new_name or name).strip(), text)


def apply_shell_patches(script: str, files: PendingFiles) -> None:
    """Make the changes of each `apply_patch` that a shell script runs, following its `cd`s."""
    for piece in script.split(_END)[:-1]:
        before, _, patch = piece.partition(BEGIN)
        # A patch that stands in the heredoc of another command is only text.
        for words in commands_in(before):
            if words[0] == "cd" and words[1:]:
                files.cwd = located(files.cwd, words[-1])
            elif words[0] in ("apply_patch", "applypatch"):
                apply_patch(BEGIN + patch + _END, files)


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _patched(text: str, chunks: str) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    position, appended = 0, []
    for chunk in f"\n@@{chunks}".split("\n@@")[1:]:
        changed, is_at_end, _ = chunk.partition(_END_OF_FILE)
        heading, *steps = changed.split("\n")
        if any(step[:1] not in " -+" for step in steps):
            raise EditFails("The patch has a stray line.")
        if heading.strip():
            position = _find(lines, [heading.removeprefix(" ")], position) + 1
        # A last, empty line may stand for no more than the newline that ends the one before it.
        while steps and not steps[-1].strip():
            steps.pop()
        old = [step[1:] for step in steps if not step.startswith("+")]
        if not old:  # Codex puts lines that have no context at the end, even after an `@@` line
            appended += [step[1:] for step in steps]
            continue
        start = _find([*lines, ""], old, position, bool(is_at_end))
        # Context keeps the file's own spacing and quotes.
        found, new = iter(lines[start : start + len(old)]), []
        for step in steps:
            line = step[1:] if step.startswith("+") else next(found, None)
            new += [] if line is None or step.startswith("-") else [line]
        lines[start : start + len(old)], position = new, start + len(new)
    return "".join(f"{line}\n" for line in (*lines, *appended))


def _find(lines: Sequence[str], wanted: Sequence[str], start: int, is_at_end: bool = False) -> int:
    """Find where some lines are, from `start` on. With `is_at_end`, search from the file's end."""
    places = range(start, len(lines) - len(wanted) + 1)
    for simplified in _WAYS_TO_COMPARE:
        have, want = list(map(simplified, lines)), list(map(simplified, wanted))
        for at in reversed(places) if is_at_end else places:
            if have[at : at + len(want)] == want:
                return at
    raise EditFails("The patch's lines are not in the file.")
