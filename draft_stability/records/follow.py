"""Where a section went after its heading was renamed or moved, or its page was.

An entry is lost when no section has its page and id. A section is free when it has no entry.
`follow` pairs the two by id on a renamed page, and then by text, title and position.
A record's home is its page under today's name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar
from zlib import crc32

from draft_stability.model.page import Page, Pages, Section, SectionKey, sections_of
from draft_stability.model.paths import Paths
from draft_stability.model.prose import Prose
from draft_stability.records.model import Entry, Record
from draft_stability.text.terms import differences
from draft_stability.text.words import grams, slug

T = TypeVar("T")

_FINGERPRINT_HASHES = 12
_HASH_DIGITS = 6
# The share of a text's fingerprint, or of a page's headings, that must be found again.
_SAME_TEXT = 0.5
_SAME_OUTLINE = 0.6
# Words that more sections than this share are boilerplate, and point to none of them.
_MOST_HOLDERS = 50
# A few words of placeholder text say nothing about another page.
_MIN_HASHES_ACROSS_PAGES = 4


def fingerprint(section: Section) -> str:
    """The lowest hashes of the text's word triples: a sample that survives editing."""
    return "".join(sorted(_hashes(section))[:_FINGERPRINT_HASHES])


def renamed_in_place(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Map old names to new, where as many new ones stand between the same neighbours."""
    gone, fresh = set(before).difference(after), set(after).difference(before)
    renamed: dict[str, str] = {}
    for same, was, now in differences(before, after) if gone and fresh else ():
        old, new = before[was], after[now]
        if not same and len(old) == len(new):
            renamed |= {a: b for a, b in zip(old, new, strict=True) if a in gone and b in fresh}
    return renamed


def follow(
    paths: Paths, pages: Pages, records: Mapping[str, Record]
) -> dict[SectionKey, Section | None]:
    """For every entry, its section today, or None if that is gone."""
    sections = {section.key: section for section in sections_of(pages)}
    found = {
        (page, key): sections.get((page, key))
        for page, record in records.items()
        if not paths.is_left_out(page, pages)
        for key in record.sections
    }
    unclaimed = {key: section for key, section in sections.items() if key not in found}
    free = _FreeSections(pages, records, unclaimed)
    lost = [key for key, section in found.items() if section is None]
    clues = {page: _Clues(page, records[page], free) for page, _ in lost}
    # Every entry gets its turn at a strong clue before any gets a turn at a weaker one.
    for clue in (_Clues.by_id, _Clues.by_text, _Clues.by_title, _Clues.by_position):
        for page, key in lost:
            if found[page, key] is None:
                fit = next((fit for fit in clue(clues[page], key) if fit in free.sections), None)
                found[page, key] = free.sections.pop(fit) if fit else None
    return found


def new_sections(pages: Pages, records: Mapping[str, Record]) -> list[Section]:
    """List the sections that their page's record has never seen, and that may have moved there."""
    seen = {
        (page, key)
        for page, record in records.items()
        for key in (*record.sections, *record.outline)
    }
    return [section for section in sections_of(pages) if section.key not in seen]


def pages_that_may_lose_to(sections: Sequence[Section], records: Mapping[str, Record]) -> set[str]:
    """Name the pages with an entry that could follow to one of these sections, if it were lost."""
    titles = {slug(section.title) for section in sections if section.page in records}
    hashes = {item for section in sections for item in _hashes(section)}

    def may_follow(entry: Entry) -> bool:
        sample = _fingerprint_hashes(entry)
        if sample and len(hashes.intersection(sample)) >= len(sample) * _SAME_TEXT:
            return True
        return bool(titles) and slug(entry.title) in titles

    return {page for page in records if any(map(may_follow, records[page].sections.values()))}


@dataclass
class _FreeSections:
    """The sections that still have no entry, and indexes of those that had none at first."""

    pages: Pages
    records: Mapping[str, Record]
    sections: dict[SectionKey, Section]

    @cached_property
    def new(self) -> set[SectionKey]:
        return {section.key for section in new_sections(self.pages, self.records)}

    @cached_property
    def by_hash(self) -> Mapping[str, dict[SectionKey, None]]:
        return _index((item, key) for key, each in self.sections.items() for item in _hashes(each))

    @cached_property
    def by_slug(self) -> Mapping[str, dict[SectionKey, None]]:
        return _index((slug(section.title), key) for key, section in self.sections.items())

    @cached_property
    def unrecorded_pages_by_id(self) -> Mapping[str, dict[str, None]]:
        return _index((s.id, s.page) for s in sections_of(self.pages) if s.page not in self.records)


class _Clues:
    """Ways to find the sections that one page's record has lost.

    Each `by_` method takes an entry's id, and gives the keys that may fit, best first.
    """

    def __init__(self, page: str, record: Record, free: _FreeSections) -> None:
        self._record, self._free = record, free
        self._old_places = {key: place for place, key in enumerate(record.outline)}
        self._home = free.pages.get(page) or self._renamed_page()
        self._home_name = self._home.name if self._home else ""
        self._same_title = cache(self._with_title)

    def by_id(self, key: str) -> Iterator[SectionKey]:
        """Give the same id on the renamed page."""
        yield self._home_name, key

    def by_text(self, key: str) -> Iterator[SectionKey]:
        """Give the one new section that holds most of the entry's fingerprint."""
        entry, free, home = self._record.sections[key], self._free.sections, self._home_name
        holders = [self._free.by_hash[item] for item in _fingerprint_hashes(entry)]
        candidates = {fit for fits in holders if len(fits) <= _MOST_HOLDERS for fit in fits}
        ranks = {
            fit: (votes, fit[0] == home, free[fit].title == entry.title)
            for fit in candidates
            if fit in free
            and (votes := sum(fit in fits for fits in holders)) >= len(holders) * _SAME_TEXT
            and self._is_new(fit)
            and (len(holders) >= _MIN_HASHES_ACROSS_PAGES or fit[0] == home)
        }
        if fit := _sole_best(ranks):
            parent = free.get((fit[0], free[fit].parent or ""))
            # A heading may be renamed while its text goes under a new subheading, which inherits.
            if parent and entry.protected and self._stands_in_place_of(key, parent):
                yield parent.key
            yield fit

    def by_title(self, key: str) -> Iterator[SectionKey]:
        """Give the new sections with the same title: any at home, or the only one elsewhere."""
        at_home, elsewhere = self._same_title(slug(self._record.sections[key].title))
        yield from at_home
        if len(elsewhere) == 1:
            yield elsewhere[0]

    def by_position(self, key: str) -> Iterator[SectionKey]:
        """Give the section that has taken its place between the same neighbours."""
        if key in self._renamed_ids:
            yield self._home_name, self._renamed_ids[key]

    def _stands_in_place_of(self, key: str, heading: Section) -> bool:
        """Say whether a heading is where an entry's was, with only new or its own ones below."""
        if not self._home or heading.page != self._home.name:
            return False
        at, positions = self._old_places.get(key), self._home.positions
        outline = self._record.outline
        above, below = ((), ()) if at is None else (outline[at - 1 : at], outline[at + 1 : at + 2])
        return (
            # Had a neighbour gone too, the heading might be that one.
            all(name in positions for name in (*above, *below))
            and positions[heading.id] == (positions[above[0]] + 1 if above else 0)
            and all(
                self._is_new(each.key) or slug(each.title) in self._record.sections[key].subheadings
                for each in (heading, *self._home.below(heading))
            )
        )

    def _with_title(self, name: str) -> tuple[Iterator[SectionKey], list[SectionKey]]:
        """Find the new sections with this slug: those at home, and those on any recorded page.

        Those at home come as one iterator, so that each entry goes on where the last stopped.
        """
        titled = list(filter(self._is_new, self._free.by_slug[name]))
        at_home = [fit for fit in titled if fit[0] == self._home_name]
        # On a page without a record, nothing shows that the heading was not always there.
        return iter(at_home), [fit for fit in titled if fit[0] in self._free.records]

    @cached_property
    def _renamed_ids(self) -> dict[str, str]:
        now = list(self._home.positions) if self._home else []
        return renamed_in_place(self._record.outline, now)

    def _is_new(self, fit: SectionKey) -> bool:
        """Say whether a section was missing from its page when that page's record was written."""
        at_home = fit[0] == self._home_name
        return fit[1] not in self._old_places if at_home else fit in self._free.new

    def _renamed_page(self) -> Page | None:
        """Find the page without a record that has most of this record's headings."""
        outline, pages = self._record.outline, self._free.pages
        votes = Counter(name for key in outline for name in self._free.unrecorded_pages_by_id[key])
        shares = {
            name: (share,)
            for name, count in votes.items()
            if (share := count / max(len(outline), len(pages[name].sections))) >= _SAME_OUTLINE
        }
        return pages.get(_sole_best(shares) or "")


def _hashes(section: Section) -> set[str]:
    triples = grams(Prose(section).words, 3)
    return {f"{crc32(' '.join(triple).encode()):08x}"[:_HASH_DIGITS] for triple in triples}


def _fingerprint_hashes(entry: Entry) -> list[str]:
    joined = entry.fingerprint
    return [joined[at : at + _HASH_DIGITS] for at in range(0, len(joined), _HASH_DIGITS)]


def _index(pairs: Iterable[tuple[str, T]]) -> defaultdict[str, dict[T, None]]:
    """Group items by name, as ordered sets."""
    groups: defaultdict[str, dict[T, None]] = defaultdict(dict)
    for name, item in pairs:
        groups[name][item] = None
    return groups


def _sole_best(ranks: Mapping[T, tuple[float, ...]]) -> T | None:
    """Give the best candidate, unless two tie: a guess could protect the wrong section."""
    top = max(ranks.values(), default=None)
    best = [candidate for candidate, rank in ranks.items() if rank == top]
    return best[0] if len(best) == 1 else None
