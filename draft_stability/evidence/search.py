"""All kinds of evidence against a site's protected sections."""

from collections.abc import Sequence
from itertools import chain

from draft_stability.cache import Cache
from draft_stability.evidence.drafts import draft_passages
from draft_stability.evidence.matcher import find_matches
from draft_stability.evidence.model import History, Match, Origin, Passage
from draft_stability.files import digest
from draft_stability.records.store import Store
from draft_stability.sections.prose import Prose
from draft_stability.site import Site


def evidence_against(
    site: Site, targets: Sequence[Prose], store: Store, history: History
) -> list[list[Match]]:
    passages = [*draft_passages(store), *history.passages] if targets else []
    matches = _matches(site, targets, passages) if passages else [[] for _ in targets]
    if history.edits:
        from draft_stability.evidence.edits import find_edits  # RapidFuzz is slow to load

        edits = find_edits(site.pages.values(), targets, history.edits)
        for found, edited in zip(matches, edits, strict=True):
            found += edited
    return matches


def _matches(
    site: Site, targets: Sequence[Prose], passages: Sequence[Passage]
) -> list[list[Match]]:
    key = digest(
        *(target.text for target in targets),
        *chain.from_iterable((p.markdown, *map(str, p.origin), *p.excused) for p in passages),
    )
    cache = Cache(site.cache_dir)
    rows = cache.derived("matches", site.docs_dir, key, lambda: find_matches(targets, passages))
    return [
        [
            Match(Origin(*origin), tuple(held), tuple(whole), words=words)
            for origin, held, whole, _, words in found
        ]
        for found in rows
    ]
