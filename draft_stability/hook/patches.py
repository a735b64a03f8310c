"""Applying the patches of `apply_patch`, the edit tool of OpenAI's models, in memory."""

import re
from collections.abc import Callable, Sequence

from draft_stability.hook.edits import EditFails, PendingFiles, located
from draft_stability.hook.shell import commands_in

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
