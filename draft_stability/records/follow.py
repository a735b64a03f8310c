"""Where a section went after its heading was renamed or moved, or its page was."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import TypeVar
from zlib import crc32

from draft_stability.records.model import Entry, Record
from draft_stability.sections.model import Section, SectionKey
from draft_stability.sections.prose import Prose
from draft_stability.sections.words import grams, slug
from draft_stability.site import Site

T = TypeVar("T")

_SKETCH_SIZE = 12
_HASH_DIGITS = 6
# The share of a text's sketch, or of a page's headings, that must be found again.
_SAME_TEXT = 0.5
_SAME_OUTLINE = 0.6


def fingerprint(section: Section) -> str:
    """The lowest hashes of the text's word triples: a sample that survives editing."""
    return "".join(sorted(_hashes(section))[:_SKETCH_SIZE])


def _hashes(section: Section) -> set[str]:
    triples = grams(Prose(section).words, 3)
    return {f"{crc32(' '.join(triple).encode()):08x}"[:_HASH_DIGITS] for triple in triples}


def renamed_in_place(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Names that gave way to as many new names between the same neighbours."""
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return {
        old: new
        for kind, a, b, c, d in changes
        if kind == "replace" and b - a == d - c
        for old, new in zip(before[a:b], after[c:d], strict=True)
        if old not in after and new not in before
    }


def follow(site: Site, records: Mapping[str, Record]) -> dict[SectionKey, Section | None]:
    """For every entry, its section today, or None if that is gone."""
    sections = {section.key: section for section in site.sections()}
    found = {
        (page, key): sections.get((page, key))
        for page, record in records.items()
        if not site.withholds(page)
        for key in record.sections
    }
    free = {key: section for key, section in sections.items() if key not in found}
    finder = _Finder(site, records, free)
    # Every entry gets its turn at a strong clue before any gets a turn at a weaker one.
    for clue in (finder.by_id, finder.by_text, finder.by_title, finder.by_position):
        for page, key in [lost for lost, section in found.items() if section is None]:
            fits = [fit for fit in clue(page, key, records[page].sections[key]) if fit in free]
            if fits:
                found[page, key] = free.pop(fits[0])
    return found


class _Finder:
    def __init__(
        self, site: Site, records: Mapping[str, Record], free: Mapping[SectionKey, Section]
    ) -> None:
        self.site = site
        self.records = records
        self.free = free
        self.homes: dict[str, str | None] = {}

    def by_id(self, page: str, key: str, entry: Entry) -> Iterator[SectionKey]:
        if home := self._home(page):
            yield home, key

    def by_text(self, page: str, key: str, entry: Entry) -> Iterator[SectionKey]:
        sketch = entry.fingerprint
        sample = [sketch[at : at + _HASH_DIGITS] for at in range(0, len(sketch), _HASH_DIGITS)]
        votes = Counter(fit for item in sample for fit in self._by_hash.get(item, ()))
        home = self._home(page)
        ranks = {
            fit: (count, fit[0] == home, self.free[fit].title == entry.title)
            for fit, count in votes.items()
            if fit in self.free
            and count >= len(sample) * _SAME_TEXT
            and self._is_new(fit, page)
            # A few words of placeholder text say nothing about another page.
            and (len(sample) > 3 or fit[0] == home)
        }
        yield from _sole_best(ranks)

    def by_title(self, page: str, key: str, entry: Entry) -> Iterator[SectionKey]:
        twins = [fit for fit in self._by_slug.get(slug(entry.title), ()) if self._is_new(fit, page)]
        yield from (fit for fit in twins if fit[0] == self._home(page))
        # On a page without a record, nothing shows that the heading was not always there.
        elsewhere = [fit for fit in twins if fit[0] in self.records]
        if len(elsewhere) == 1:
            yield elsewhere[0]

    def by_position(self, page: str, key: str, entry: Entry) -> Iterator[SectionKey]:
        if home := self._home(page):
            now = [section.id for section in self.site.pages[home].sections]
            if new_id := renamed_in_place(self.records[page].outline, now).get(key):
                yield home, new_id

    def _is_new(self, fit: SectionKey, old_page: str) -> bool:
        record = self.records.get(old_page if fit[0] == self._home(old_page) else fit[0])
        return record is None or fit[1] not in record.outline

    def _home(self, page: str) -> str | None:
        """The page's name today, going by its headings."""
        if page in self.site.pages:
            return page
        if page not in self.homes:
            outline = self.records[page].outline
            votes = Counter(name for key in outline for name in self._unrecorded.get(key, ()))
            shares = {
                name: count / max(len(outline), len(self.site.pages[name].sections))
                for name, count in votes.items()
            }
            likely = {name: (share,) for name, share in shares.items() if share >= _SAME_OUTLINE}
            self.homes[page] = next(_sole_best(likely), None)
        return self.homes[page]

    @cached_property
    def _by_hash(self) -> Mapping[str, list[SectionKey]]:
        return _grouped((item, key) for key, s in self.free.items() for item in _hashes(s))

    @cached_property
    def _by_slug(self) -> Mapping[str, list[SectionKey]]:
        return _grouped((slug(section.title), key) for key, section in self.free.items())

    @cached_property
    def _unrecorded(self) -> Mapping[str, list[str]]:
        return _grouped((s.id, s.page) for s in self.site.sections() if s.page not in self.records)


def _grouped(pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups


def _sole_best(ranks: Mapping[T, tuple[float, ...]]) -> Iterator[T]:
    """The best candidate, unless two tie: a guess could protect the wrong section."""
    top = max(ranks.values(), default=None)
    best = [candidate for candidate, rank in ranks.items() if rank == top]
    if len(best) == 1:
        yield best[0]
