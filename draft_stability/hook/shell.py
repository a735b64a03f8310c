"""The words of a shell script's commands, found without running or expanding anything.

This catches commands as agents write them. What a disguised one did shows when the turn ends.
"""

import re
from collections.abc import Iterator

_HEREDOC = re.compile(r"""(?<!<)<<-? ?['"\\]?(\w+)['"]?(.*)(?s:.*?)(?:^\t*\1$|\Z)""", re.MULTILINE)
_TOKEN = re.compile(r"""#.*|([;&|()`\n])|((?:"(?:\\.|[^"\\])*"?|'[^']*'?|[^\s;&|()`'"])+)""")
_OUR_NAME = re.compile(r"(?:.*[/\\]|-m)?draft[-_]stability(?:\.exe|@.*)?", re.IGNORECASE)
_TEXT_TOOLS = frozenset({"echo", "printf", "grep", "rg", "git"})
_BEFORE_A_SCRIPT = re.compile(r"-[a-z]{0,3}c|-command|eval", re.IGNORECASE)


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
