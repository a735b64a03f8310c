"""A page as every host reports it, and the names by which users mean its sections."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from draft_stability.config.rules import Keys
from draft_stability.model.findings import Finding
from draft_stability.model.form import Form
from draft_stability.text.words import slug
from draft_stability.util.errors import StabilityError, suggestion
from draft_stability.util.files import shown

TOP_ID = "_top"
"""The id of the text above a page's first heading. No slug starts with an underscore."""

SectionKey = tuple[str, str]
"""A page's name and a section's id."""


class BlockKind(IntEnum):
    """What a block of text is, where that bears on whose it is."""

    PROSE = 0
    ROW = 1
    HEADER = 2
    """A table's row of column names."""
    ALT = 3
    """An image's alt text."""
    GENERATED = 4
    """The host's own words, such as "Changed in version 2.0"."""


class Block(NamedTuple):
    """A paragraph, list item, table row or code block. Inline code stands in backticks."""

    text: str
    code: bool = False
    path: Path | None = None
    line: int = 0
    kind: BlockKind = BlockKind.PROSE
    shown: str | None = None
    """What readers see, if `text` loses some of it: a row with its borders, code with its lines.

    It is empty if another block shows these words. No stored digest of a section covers it.
    """
    lead: str = ""
    """What stands before it, such as a list's marker or a tab's label."""
    links: tuple[str, ...] = ()
    """The title, or else the target, that each `LINKED_TITLE` in it stands for."""


class Comment(NamedTuple):
    """A pin or a comment record, as written in a page."""

    content: str | Keys
    path: Path
    line: int
    blocks_above: int = 0
    """How many blocks of its section stand above it."""
    above_heading: bool = False
    """Whether it stands between some text and the next heading."""


@dataclass
class Passage:
    """A heading, and the text between it and the next heading of any level."""

    title: str
    level: int = field(compare=False)
    """It is 1 for a page's title, and 0 for the text above the first heading."""
    anchor: str
    path: Path
    """The file that holds the heading: the page, or a file that it includes."""
    line: int
    blocks: Sequence[Block] = ()
    up_to_next_heading: tuple[Block, ...] | None = None
    """The blocks before the page's next heading, where a heading in a box makes those differ."""
    is_translated: bool = False
    """Whether readers get a translation of its text."""
    is_reference: bool = False
    """Whether the host generated it from docstrings."""

    @property
    def has_text(self) -> bool:
        """Whether it holds more than its heading and images."""
        return any(block.kind is not BlockKind.ALT for block in self.blocks)


@dataclass(kw_only=True)
class Section(Passage):
    """A passage with its place in a site."""

    page: str
    id: str
    parent: str | None = None
    pin: Keys = field(default_factory=dict)
    form: Callable[[], Form] = field(default=tuple, compare=False)
    """Gives all that readers get of it. Few sections are asked, so it is worked out on demand."""
    rendered_form: Callable[[], Form] = field(default=tuple, compare=False)
    """Gives it with what the build made. Approvals in format 2 hold its digests: never alter it."""

    @property
    def key(self) -> SectionKey:
        """Its page's name and its id, which together are unique in a site."""
        return self.page, self.id

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.title or "the text above the first heading"

    @property
    def address(self) -> str:
        """The key as users read it: `page#id`."""
        return f"{self.page}#{self.id}"


class Names:
    """Looks up the ids of one page's sections. `titles` holds each id's heading text."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        self.titles = titles
        self._by_title: dict[str, list[str]] = defaultdict(list)
        self._by_slug: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def ids_for(self, name: str) -> list[str]:
        """List the ids that a name fits. An exact id wins, then exact heading text."""
        if name in self.titles:
            return [name]
        if not self._by_title:  # most names are exact ids, which need no index
            for rank, (key, title) in enumerate(self.titles.items()):
                self._by_title[title].append(key)
                for spelling in {key, slug(title)}:
                    self._by_slug[spelling].append((rank, key))
        wanted = {slug(name), "/".join(slug(step) for step in name.split("/"))}
        fits = {fit for spelling in wanted for fit in self._by_slug.get(spelling, ())}
        return self._by_title.get(name.strip()) or [key for _, key in sorted(fits)]


@dataclass(frozen=True)
class Page:
    """One source file, as the sections that the host renders from it."""

    name: str
    """The source file's path from the docs folder."""
    path: Path
    sections: tuple[Section, ...]
    pin: Keys = field(default_factory=dict)
    """A pin that stands alone above the first heading, and so acts as a rule for the page."""
    includes: tuple[Path, ...] = ()
    comment_records: tuple[Comment, ...] = ()
    problems: tuple[Finding, ...] = ()
    """What was found wrong while reading it, such as an invalid pin."""
    missing: tuple[tuple[int, str], ...] = ()
    """Each line that asks for text which the host could not get (0 if unknown), with the cause."""

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """The files that its text may come from, its own first."""
        return tuple(dict.fromkeys((self.path.resolve(), *self.includes)))

    @cached_property
    def names(self) -> Names:
        """The names by which users may mean its sections."""
        return Names({section.id: section.title for section in self.sections})

    @cached_property
    def positions(self) -> dict[str, int]:
        """The index of each section, by id."""
        return {section.id: index for index, section in enumerate(self.sections)}

    def below(self, section: Section) -> list[Section]:
        """List all subheadings of the section, at any depth."""
        start = end = self.positions[section.id] + 1
        family = {section.id}
        while end < len(self.sections) and self.sections[end].parent in family:
            family.add(self.sections[end].id)
            end += 1
        return list(self.sections[start:end])


Pages = Mapping[str, Page]
"""A site's pages, by name."""


def sections_of(pages: Pages) -> Iterator[Section]:
    """Go through every page's sections, in order."""
    for page in pages.values():
        yield from page.sections


def first_of(sections: Sequence[Section]) -> str:
    """Name the first of some sections, and count the rest."""
    first = sections[0].address
    return f"{first} and {len(sections) - 1} more" if sections[1:] else first


def find_section(page: Page, name: str) -> Section:
    """Find a page's section by its id, its heading or its anchor."""
    fits = page.names.ids_for(name) or [s.id for s in page.sections if name and s.anchor == name]
    if not fits:
        raise StabilityError(
            f"{shown(page.path)} has no heading '{name}'. {suggestion(name, page.names.titles)}"
        )
    if len(fits) > 1:
        raise StabilityError(
            f"{shown(page.path)} has {len(fits)} headings '{name}'. Use an id: {', '.join(fits)}."
        )
    return page.sections[page.positions[fits[0]]]
