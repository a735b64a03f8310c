"""Finding the code behind a section: in the whole project, or among the files that it names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from draft_stability.config.rules import Rule, Settings
from draft_stability.model.page import Page, Pages, Section
from draft_stability.sources.definitions import Excerpt
from draft_stability.sources.index import Index, Parsed, parse
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.sources.query import Query, question_query, section_query
from draft_stability.sources.reader import SourceReader
from draft_stability.sources.selection import Selector, size_of
from draft_stability.util.garbage import no_collection

SECTION_CHARACTERS = 12_000
"""The most that `auto` adds to a section's prompt."""
QUESTION_CHARACTERS = 6000
"""The most that a search for answers to open questions adds."""
_GAP = "[…]"
_SECONDARY = re.compile(
    r"(^|/)(\.[^/]+|examples?|samples?|demos?|docs?(_src)?|benchmarks?|spec)/"
    r"|\.(json|ya?ml|xml|toml|cfg|s?css)$"
)
_SECONDARY_WEIGHT = 0.5
# A file whose lines are longer than this on average is taken to be minified.
_MINIFIED_LINE = 300


class Found(NamedTuple):
    """What a search found for a section."""

    excerpts: list[Excerpt]
    """Best first."""
    unresolved: list[str]
    """The names that the section mentions and that no searched file has."""
    narrowed: bool
    """Whether named sources were cut down."""
    deciding: list[Excerpt]
    """Those that the section rests on. Named files are sent whole, with much else in them."""
    whole_files: Mapping[str, str]
    """The text of the named files that fit, by path."""

    def as_files(self) -> dict[str, str]:
        """Give the text for a prompt, by path: excerpts in line order, under their classes."""
        by_path = groupby(sorted(set(self.excerpts)), lambda excerpt: excerpt.path)
        return {
            path: self.whole_files.get(path) or "\n".join(_pieces(excerpts)) + "\n"
            for path, excerpts in by_path
        }

    def with_more(self, more: Sequence[Excerpt]) -> "Found":
        """Add excerpts that a later search found."""
        return self._replace(excerpts=[*self.excerpts, *more], deciding=[*self.deciding, *more])


def _pieces(excerpts: Iterable[Excerpt]) -> Iterator[str]:
    """Give one file's excerpts and their classes' first lines, with a mark at each gap."""
    last_line = 0
    for excerpt in excerpts:
        for number, line in excerpt.within:
            if number > last_line:
                if last_line:
                    yield _GAP
                yield line
                last_line = number
        if last_line and excerpt.previous_end > last_line:
            yield _GAP
        elif last_line and excerpt.start > last_line + 1:
            yield ""
        yield excerpt.text
        last_line = excerpt.end


class SourceFinder:
    """Searches a project. It reads nothing until it is asked, and then indexes each file once.

    `budget` is the option `source_budget`, in characters.
    """

    def __init__(
        self, library: SourceLibrary, pages: Pages, budget: int, rules: Sequence[Rule] = ()
    ) -> None:
        self.library, self._budget = library, budget
        self._reader = SourceReader(library, pages, rules)
        self._parsed = cache(self._parse)
        self._selector_of = cache(self._selector_for_files)

    def for_section(self, page: Page, section: Section, settings: Settings, heading: str) -> Found:
        """Find the excerpts that a section rests on. `heading` is its heading path."""
        query = section_query(heading, settings.brief, section.blocks)
        # `room` is for what `auto` finds, and `share` is for the files that are named.
        room = min(SECTION_CHARACTERS, self._budget) if AUTO in settings.sources else 0
        named = self._named(page, settings)
        narrowed = sum(map(len, named.values())) > self._budget
        share = self._budget - min(room, self._budget // 2) if narrowed else self._budget
        deciding = self._named_selector(page, settings).select(
            query, share, lambda it: it.path in named
        )
        if narrowed:
            excerpts = deciding = deciding or _fitting(self._units_of(named), share)
        else:
            excerpts = list(self._units_of(named))
        if room:
            room = min(room, self._budget - sum(map(size_of, excerpts)))
        more = self._search(self._project_selector, query, room, page, excerpts) if room > 0 else []
        indexes = [selector.index for selector in self._selectors(page, settings)]
        unresolved = [
            name for name in query.names if not any(index.knows(name) for index in indexes)
        ]
        found = Found(
            excerpts, unresolved, narrowed, deciding or excerpts, {} if narrowed else named
        )
        return found.with_more(more)

    def behind_drafts(self, found: Found, drafts: Sequence[str]) -> list[Excerpt]:
        """Give the deciding excerpts, with those of whole files that the drafts speak of."""
        selector = self._selector_of(tuple(found.whole_files.items()))
        described = (
            unit
            for draft in drafts
            for unit in selector.select(
                question_query(draft), self._budget, lambda it: it.path in found.whole_files
            )
        )
        return list(dict.fromkeys((*found.deciding, *described)))

    def for_questions(
        self, page: Page, settings: Settings, questions: Sequence[str], known: Sequence[Excerpt]
    ) -> list[Excerpt]:
        """Find excerpts beyond `known` that may answer the questions that drafts left open."""
        room = min(QUESTION_CHARACTERS, self._budget)
        answers = [
            self._search(selector, question_query(question), room, page, known)
            for question in questions
            for selector in self._selectors(page, settings)
        ]
        # Every question gets its best answer before any gets its second best.
        in_turn = (unit for rank in zip_longest(*answers) for unit in rank if unit)
        return _fitting(dict.fromkeys(in_turn), room)

    def _search(
        self, selector: Selector, query: Query, room: int, page: Page, known: Sequence[Excerpt]
    ) -> list[Excerpt]:
        """Select excerpts that are neither `known` nor from the page's own files."""
        own = self.library.own_files(page)
        taken = {(unit.path, unit.name) for unit in known}
        return selector.select(
            query, room, lambda unit: unit.path not in own and (unit.path, unit.name) not in taken
        )

    def _named(self, page: Page, settings: Settings) -> dict[str, str]:
        return dict(self._reader.files(page, (glob for glob in settings.sources if glob != AUTO)))

    def _selectors(self, page: Page, settings: Settings) -> list[Selector]:
        named = self._named_selector(page, settings)
        return [named, self._project_selector] if AUTO in settings.sources else [named]

    def _named_selector(self, page: Page, settings: Settings) -> Selector:
        return self._selector_of(tuple(self._named(page, settings).items()))

    @cached_property
    def _project_selector(self) -> Selector:
        return _selector(
            (self._parsed(name, text), _SECONDARY_WEIGHT if _SECONDARY.search(name) else 1)
            for name, text in self._reader.automatic.items()
            if len(text) <= _MINIFIED_LINE * (text.count("\n") + 1)
        )

    def _selector_for_files(self, files: tuple[tuple[str, str], ...]) -> Selector:
        return _selector((self._parsed(name, text), 1) for name, text in files)

    def _units_of(self, files: Mapping[str, str]) -> Iterator[Excerpt]:
        return (unit for name, text in files.items() for unit in self._parsed(name, text).units)

    def _parse(self, name: str, shown: str) -> Parsed:
        return parse(name, self.library.text_of(name) or "", shown, self.library.paths.cache)


def _selector(files: Iterable[tuple[Parsed, float]]) -> Selector:
    with no_collection():
        return Selector(Index(files))


def _fitting(units: Iterable[Excerpt], room: int) -> list[Excerpt]:
    """Keep each unit, in order, for which there is still room."""
    kept = []
    for unit in units:
        if size_of(unit) <= room:
            room -= size_of(unit)
            kept.append(unit)
    return kept
