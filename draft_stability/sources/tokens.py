"""A file as a run of tokens, in which a stretch of code can be found wherever it has moved."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from draft_stability.sources.definitions import lines_of, spans_in
from draft_stability.sources.languages import without_comments
from draft_stability.sources.units import Span

_CODE_TOKEN = re.compile(r"\w+|(?!\\\s*$)\S")  # a backslash that joins lines is wrapping
# Without the signs that start each line of a comment, since rewrapping moves them.
_TEXT_TOKEN = re.compile(r"\w+(?:\.\d+)*|[^\s#/*]")
_QUOTES = {"'": '"', "`": '"'}
_OPENERS, _CLOSERS, _SEPARATORS = frozenset("([{"), frozenset(")]}"), frozenset(",;")
_BEFORE_A_WRAPPER = frozenset(
    {"=", "return", "import", "if", "elif", "in", "while", "assert", "with"}
)
_AFTER_A_WRAPPER = frozenset(":;,{")
_PRIME, _BASE = 2**61 - 1, 0x1F3D_5B79_9E37_79B1


class _Token(NamedTuple):
    text: str
    line: int


class Run:
    """Tokens in order, with a rolling hash of any stretch of them."""

    def __init__(self, tokens: Sequence[_Token], is_code: bool) -> None:
        self._tokens, self._is_code = tokens, is_code
        self.lines = [token.line for token in tokens]
        values = (crc32(token.text.encode(errors="replace")) + 1 for token in tokens)
        self._sums = [0, *accumulate(values, lambda total, value: (total * _BASE + value) % _PRIME)]

    def on_lines(self, start: int, end: int) -> range:
        """Give the positions of the tokens on some lines, less a comma at either end."""
        first, stop = bisect_left(self.lines, start), bisect_right(self.lines, end)
        kept = [at for at in range(first, stop) if self._tokens[at].text != ","]
        return range(kept[0], kept[-1] + 1) if kept else range(0)

    def digest(self, stretch: range) -> str:
        """Name a stretch by its hash and its length, which is all that `copies` needs."""
        shift = pow(_BASE, len(stretch), _PRIME)
        value = (self._sums[stretch.stop] - self._sums[stretch.start] * shift) % _PRIME
        return f"{value:x}/{len(stretch)}"

    def copies(self, digest: str) -> list[range]:
        """List the stretches that have a digest."""
        value, _, count = digest.partition("/")
        wanted, length = int(value, 16), int(count)
        shift, ends = pow(_BASE, length, _PRIME), self._sums[length:]
        return [
            range(at, at + length)
            for at, (before, after) in enumerate(zip(self._sums, ends, strict=False))
            if (after - before * shift) % _PRIME == wanted
            and self._may_break_at(at)
            and self._may_break_at(at + length)
        ]

    def _may_break_at(self, at: int) -> bool:
        """Say whether a line could start at a token. If not, `5` has grown into `5 * 60`."""
        if not (self._is_code and 0 < at < len(self._tokens)):
            return True
        before, after = self._tokens[at - 1 : at + 1]
        return (
            before.line != after.line
            or before.text in _OPENERS | _SEPARATORS
            or after.text in _CLOSERS | _SEPARATORS
        )


class TokenizedFile:
    """One file's code, its whole text, and the definition that each line is in."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._lines = path, lines_of(text)

    @cached_property
    def code(self) -> Run:
        """What runs, whatever its comments, wrapping and kind of quotes. Empty for prose."""
        code = without_comments(self._path, "\n".join(self._lines)) or ""
        return Run(_unwrapped(list(_tokens_in(code.split("\n"), _CODE_TOKEN))), is_code=True)

    @cached_property
    def text(self) -> Run:
        """All that it says, comments too."""
        return Run(list(_tokens_in(self._lines, _TEXT_TOKEN)), is_code=False)

    @cached_property
    def spans(self) -> list[Span]:
        """Its definitions, and what lies between them."""
        return spans_in(self._path, "\n".join(self._lines))

    def name_at(self, line: int) -> str:
        """Give the name or label of the unit that holds a line."""
        at = bisect_right(self.spans, line, key=lambda span: span.start)
        return self.spans[at - 1].name if at else ""


def _tokens_in(lines: Sequence[str], pattern: re.Pattern[str]) -> Iterator[_Token]:
    for number, line in enumerate(lines, 1):
        yield from (_Token(_QUOTES.get(text, text), number) for text in pattern.findall(line))


def _unwrapped(tokens: list[_Token]) -> list[_Token]:
    """Drop what a formatter adds to wrap code: trailing commas, and brackets around a value."""
    edge = _Token("", 0)
    dropped: set[int] = set()
    opened: list[int | None] = []
    neighbours = zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False)
    for at, (before, token, after) in enumerate(neighbours):
        if token.text == "," and after.text in _CLOSERS:
            dropped.add(at)
        elif token.text == "(":
            opened.append(at if before.text in _BEFORE_A_WRAPPER else None)
        elif token.text == ")" and opened:
            opener = opened.pop()
            if opener is not None and (after.line != token.line or after.text in _AFTER_A_WRAPPER):
                dropped.update((opener, at))
    return [token for at, token in enumerate(tokens) if at not in dropped]
