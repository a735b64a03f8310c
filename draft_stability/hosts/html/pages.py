"""Reading a page: its parts from the HTML, their lines from the source, and forms on demand."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from functools import cached_property, partial
from pathlib import Path

from draft_stability.hosts.html.forms import HtmlPlace, HtmlReader, hides_anything
from draft_stability.hosts.html.parts import PartHtml, read_parts, split_by_heading
from draft_stability.model.form import Form, Kind, Piece, tokens_of
from draft_stability.model.outline import Part, build_page
from draft_stability.model.page import Comment, Page
from draft_stability.model.paths import Paths
from draft_stability.model.pins import PIN_NAME, is_our_comment, pin_in_front_matter
from draft_stability.model.reading import PieceOrigin, Reading, Surroundings, build_days
from draft_stability.text.inline import plain
from draft_stability.text.markup import FRONT_MATTER, front_matter_of, scan
from draft_stability.text.words import slug, words_of
from draft_stability.util.files import digest

_NUMBER = re.compile(r"\d+(?:[.-]\d+)*[.)]? ")
# MkDocs also takes `key: value` lines at the very top for front matter, with no dashes.
_BARE_FRONT_MATTER = re.compile(r"[\w-]+:.*(?:\n.+)*")
_PIN_ENTRY = re.compile(
    rf"""^["']?(?P<name>{PIN_NAME})["']? *:(?P<value>.*(?:\n+[ \t}}].*)*)""",
    re.IGNORECASE | re.MULTILINE,
)


def read_page(
    name: str,
    sources: dict[Path, str],
    markup: str,
    modules: Iterable[Path],
    paths: Paths,
    url: str = "",
    made: Sequence[str | date] = (),
) -> Page:
    """Read a page's sections from its HTML.

    `sources` starts with the page, then has its included files. `modules` hold its docstrings.
    `url` is its address from the top of the site. `made` is what plugins know of the build, such
    as the date of the last commit.
    """
    files = list(sources)
    path = files[0]

    def placed_parts() -> list[Part]:
        parts = read_parts(markup, path)
        _place_parts(parts, sources)
        return parts

    key = digest(markup, *map(paths.cache.relative, files), *sources.values())
    parts = paths.cache.slot("pages", path, key, list[Part]).fill(placed_parts)
    files += modules
    days = (*build_days(), *(value for value in made if isinstance(value, date)))
    values = tuple(value for value in made if isinstance(value, str))
    surroundings = Surroundings(paths.files, (*files, paths.config_file), days, values)
    anchors = {p.anchor: slug(p.title.removeprefix(p.number)) for p in parts if p.number}
    place = HtmlPlace(partial(_file_at, paths, (url, name)), url, anchors)
    forms = _Forms(markup, sources[path], [part.number for part in parts], place, surroundings)
    for index, part in enumerate(parts):
        part.form, part.rendered_form = partial(forms.own, index), partial(forms.rendered, index)
    return build_page(name, path, parts, files, list(_page_pins(path, sources[path])))


def _file_at(paths: Paths, pages: Sequence[str], target: str) -> Path:
    """Find a file from a page's address or, as Zensical's links are at first, from its name."""
    from_top = (posixpath.join("/", posixpath.dirname(page), target) for page in pages)
    files = [paths.file_of(posixpath.normpath(path).lstrip("/")) for path in from_top]
    return next(filter(os.path.isfile, files), files[0])


@dataclass
class _Forms:
    """Reads the form of each part of a page, when it is asked for."""

    markup: str
    source: str
    numbers: Sequence[str]
    place: HtmlPlace
    surroundings: Surroundings

    def own(self, index: int) -> Form:
        """Give a part's `form`."""
        return self.surroundings.form_of(self._reading(index))

    def rendered(self, index: int) -> Form:
        """Give a part's `rendered_form`."""
        return self._reading(index).without(PieceOrigin.SOURCE)

    def _reading(self, index: int) -> Reading:
        reading = Reading()
        # Readers get the front matter's title and description with the top of the page.
        meta = {} if index else front_matter_of(self.source)
        for key in ("title", "description"):
            if key in meta:
                reading.add(Kind.TEXT, f" {meta[key]} ")
        for reason in self._hiding.get(index, ()):
            reading.add(Kind.CONDITION, reason, PieceOrigin.SOURCE)
        HtmlReader(reading, self.place, self.numbers[index]).read(self._parts[index].markup)
        return reading

    @cached_property
    def _parts(self) -> list[PartHtml]:
        return split_by_heading(self.markup)

    @cached_property
    def _hiding(self) -> dict[int, list[str]]:
        """What hides each part from outside: an element that opens above its heading."""
        if not hides_anything(self.markup):
            return {}
        reader, at, found = HtmlReader(Reading(), self.place), 0, {}
        for index, part in enumerate(self._parts):
            if part.heading and part.heading.start() >= at:
                reader.feed(self.markup[at : part.heading.start()])
                at, found[index] = part.heading.start(), reader.hiding
        return found


def _page_pins(path: Path, source: str) -> Iterator[Comment]:
    """Find the pins in the front matter. Each is read alone, so a bad neighbour hides none."""
    source = source.replace("\r\n", "\n")
    front = FRONT_MATTER.match(source) or _BARE_FRONT_MATTER.match(source)
    for entry in _PIN_ENTRY.finditer(front[0]) if front else ():
        if (pin := pin_in_front_matter(entry["name"], entry["value"])) is not None:
            yield Comment(pin, path, source.count("\n", 0, entry.start()) + 1)


def _place_parts(parts: Sequence[Part], sources: dict[Path, str]) -> None:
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
    for kind, start, end, first, last in SequenceMatcher(None, shown, written).get_opcodes():
        run, found = parts[start:end], headings[first:last]
        # A heading made by a macro or an emoji reads differently, but keeps its turn.
        if kind == "equal" or (kind == "replace" and (only_file or len(run) == len(found))):
            for part, heading in zip(run, found, strict=False):
                part.path, part.line = path, heading.line
            unplaced += run[len(found) :]
        else:
            unplaced += run
    return unplaced


def _place_comments(part: Part, lines: Sequence[str]) -> None:
    """Find the line of each of a part's pins and comment records, from its heading down."""
    for comments in (part.pins, part.records):
        for index, comment in enumerate(comments):
            opening = str(comment.content).split("\n")[0].strip()
            candidates = (
                number
                for number in range(part.line, len(lines) + 1)
                if opening in lines[number - 1]
                and any(map(is_our_comment, lines[number - 1].split("<!--")[1:]))
            )
            comments[index] = comment._replace(path=part.path, line=next(candidates, part.line))
