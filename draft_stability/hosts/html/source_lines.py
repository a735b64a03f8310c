"""The source file and line of each rendered heading. Python-Markdown keeps no line numbers."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from draft_stability.model.form import Kind, Piece, tokens_of
from draft_stability.model.outline import RECORD_START, Part
from draft_stability.model.pins import PIN_START
from draft_stability.text.inline import plain
from draft_stability.text.markup import scan
from draft_stability.text.words import words_of

_COMMENT_START = re.compile(rf"<!--(?:{PIN_START}|\s*{RECORD_START})", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.-]\d+)*[.)]? ")


def place_parts(parts: Sequence[Part], sources: dict[Path, str]) -> None:
    """Give each part its place. `sources` starts with the page, then has its included files."""
    _find_numbers(parts, sources.values())
    unplaced = list(parts[1:])
    for path, source in sources.items():
        if unplaced:
            unplaced = _align(unplaced, path, source, only_file=len(sources) == 1)
    page_source = next(iter(sources.values()))
    unplaced_ids = set(map(id, unplaced))
    lines = {path: source.split("\n") for path, source in sources.items()}
    previous = parts[0]
    for part in parts:
        if id(part) in unplaced_ids:  # generated, so the heading above is the nearest true line
            part.path, part.line = previous.path, previous.line
        previous = part
        if part.pins or part.records:
            _place_comments(part, lines[part.path])
    if parts[0].blocks:
        parts[0].line = next((block.line for block in scan(page_source)), 1)


def _find_numbers(parts: Sequence[Part], sources: Iterable[str]) -> None:
    """Note the number of each heading that is written without it."""
    numbered = [(part, found[0]) for part in parts if (found := _NUMBER.match(part.title))]
    headings = (block for source in sources if numbered for block in scan(source) if block.heading)
    written = {_wording(plain(heading.text)) for heading in headings}
    for part, number in numbered:
        rest = part.title.removeprefix(number)
        if _wording(part.title) not in written and _wording(rest) in written:
            part.number = number


def _wording(title: str) -> tuple[str, ...]:
    """Give a title's words, less emphasis and icons. A macro keeps its braces, so it fits none."""
    bare = re.sub(r":[\w+-]+:|[*_`~]", "", title)
    tokens = tokens_of((Piece(Kind.TEXT, bare),))
    return tuple(token.text for token in tokens if token.kind is Kind.TEXT)


def _align(parts: list[Part], path: Path, source: str, only_file: bool) -> list[Part]:
    """Place the parts whose headings this file holds, and return the rest."""
    headings = [block for block in scan(source) if block.heading]
    written = [tuple(words_of(plain(heading.text))) for heading in headings]
    shown = [tuple(words_of(part.title.removeprefix(part.number))) for part in parts]
    unplaced = []
    for kind, start, end, first, last in _opcodes(shown, written):
        run, found = parts[start:end], headings[first:last]
        # A heading made by a macro or an emoji reads differently, but keeps its turn.
        if kind == "equal" or (kind == "replace" and (only_file or len(run) == len(found))):
            for part, heading in zip(run, found, strict=False):
                part.path, part.line = path, heading.line
            unplaced += run[len(found) :]
        else:
            unplaced += run
    return unplaced


def _opcodes(
    shown: list[tuple[str, ...]], written: list[tuple[str, ...]]
) -> Sequence[tuple[str, int, int, int, int]]:
    """Give difflib's opcodes, with a short cut for the usual case of equal lists."""
    if shown == written:
        return [("equal", 0, len(shown), 0, len(written))]
    return SequenceMatcher(None, shown, written).get_opcodes()


def _place_comments(part: Part, lines: Sequence[str]) -> None:
    """Find the line of each of a part's pins and comment records, from its heading down."""
    for comments in (part.pins, part.records):
        for index, comment in enumerate(comments):
            opening = str(comment.content).split("\n")[0].strip()
            candidates = (
                number
                for number in range(part.line, len(lines) + 1)
                if opening in lines[number - 1] and _COMMENT_START.search(lines[number - 1])
            )
            comments[index] = comment._replace(path=part.path, line=next(candidates, part.line))
