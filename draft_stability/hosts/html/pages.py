"""A rendered Markdown page as the core's `Page`."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from draft_stability.hosts.html.forms import HtmlPlace, HtmlReader, hides_anything
from draft_stability.hosts.html.parts import PartHtml, read_parts, split_by_heading
from draft_stability.hosts.html.source_lines import place_parts
from draft_stability.model.form import Form, Kind
from draft_stability.model.outline import Part, build_page
from draft_stability.model.page import Block, BlockKind, Comment, Page
from draft_stability.model.paths import Paths
from draft_stability.model.pins import PIN_NAME, pin_in_front_matter
from draft_stability.model.reading import Origin, Reading, Surroundings, build_days
from draft_stability.text.markup import FRONT_MATTER
from draft_stability.text.words import slug
from draft_stability.util.documents import parse_yaml
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

_KINDS = list(BlockKind)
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

    def packed_parts() -> list[Any]:
        parts = read_parts(markup, path)
        place_parts(parts, sources)
        return [_packed(part, files) for part in parts]

    key = digest(markup, *map(str, files), *sources.values())
    rows = paths.cache.derived("pages", path, key, packed_parts)
    parts = [_unpacked(row, files) for row in rows]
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
        return self._reading(index).without(Origin.SOURCE)

    def _reading(self, index: int) -> Reading:
        reading = Reading()
        # Readers get the front matter's title and description with the top of the page.
        meta = {} if index else _front_matter(self.source)
        for key in ("title", "description"):
            if key in meta:
                reading.add(Kind.TEXT, f" {meta[key]} ")
        for reason in self._hiding.get(index, ()):
            reading.add(Kind.CONDITION, reason, Origin.SOURCE)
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


def _front_matter(source: str) -> Mapping[Any, Any]:
    if source.startswith("---") and (front := FRONT_MATTER.match(source.replace("\r\n", "\n"))):
        with suppress(StabilityError):  # the host shows invalid front matter as text
            data = parse_yaml(front["yaml"])
            return data if isinstance(data, dict) else {}
    return {}


def _packed(part: Part, files: list[Path]) -> list[Any]:
    """Give a part as plain data, for the cache.

    Its comments are in its own file, and its blocks have no place, so neither stores a path.
    """
    stretch = part.up_to_next_heading
    return [
        part.title,
        part.level,
        part.anchor,
        files.index(part.path),
        part.line,
        part.is_reference,
        part.number,
        _packed_blocks(part.blocks),
        None if stretch is None else _packed_blocks(stretch),
        _packed_comments(part.pins),
        _packed_comments(part.records),
    ]


def _unpacked(row: list[Any], files: list[Path]) -> Part:
    title, level, anchor, file_index, line, is_reference, number, *content = row
    blocks, stretch, pins, records = content
    path = files[file_index]
    return Part(
        title,
        level,
        anchor,
        path,
        line,
        blocks=_unpacked_blocks(blocks),
        pins=_unpacked_comments(pins, path),
        records=_unpacked_comments(records, path),
        up_to_next_heading=None if stretch is None else _unpacked_blocks(stretch),
        is_reference=is_reference,
        number=number,
    )


def _packed_blocks(blocks: list[Block]) -> list[Any]:
    return [(block.text, block.code, block.kind, block.shown, block.lead) for block in blocks]


def _unpacked_blocks(rows: list[Any]) -> list[Block]:
    return [
        Block(text, code, None, 0, _KINDS[kind], shown, lead)
        for text, code, kind, shown, lead in rows
    ]


def _packed_comments(comments: list[Comment]) -> list[Any]:
    return [(it.content, it.line, it.blocks_above, it.above_heading) for it in comments]


def _unpacked_comments(rows: list[Any], path: Path) -> list[Comment]:
    return [Comment(content, path, *position) for content, *position in rows]
