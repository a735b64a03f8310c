"""Finding the model text that a build tells its readers of."""

from collections.abc import Iterable

from draft_stability.config.options import Options
from draft_stability.evidence.interface import Origin
from draft_stability.evidence.search import gather_evidence
from draft_stability.gate.review import Review, inquiry_about
from draft_stability.model.page import Pages, SectionKey
from draft_stability.model.paths import Paths
from draft_stability.render.marks import Disclosure, Disclosures


def disclosures_for(review: Review, pages: Pages, paths: Paths, options: Options) -> Disclosures:
    """Disclose the model text that is a finding, or all of it if the site sets `disclose`."""
    if options.disclose and options.shows_marks:
        return _in_all_sections(review, pages, paths, options)
    return _strongest(
        (found.status.section.key, found.origin)
        for found in review.baseline.remaining(review.model_texts)
        if not found.origin.notice or found.code.value in options.fail_on
    )


def _in_all_sections(review: Review, pages: Pages, paths: Paths, options: Options) -> Disclosures:
    """Seek model text in every section, whatever its verdict, approval or baseline.

    This is a search apart from the gate's, so that `disclose` cannot change a finding.
    """
    statuses = review.statuses
    evidence = gather_evidence(
        inquiry_about(statuses, pages, paths, options, review.store)
    ).values()
    found = _strongest(
        (key, match.origin)
        for kind in evidence
        for key, matches in kind.matches.items()
        for match in matches
        if match.sentences
    )
    if not all(kind.complete for kind in evidence):
        return found
    return dict.fromkeys(statuses, Disclosure.UNKNOWN) | found


def _strongest(origins: Iterable[tuple[SectionKey, Origin]]) -> dict[SectionKey, Disclosure]:
    """Give each section the disclosure that its most certain evidence allows."""
    found: dict[SectionKey, Disclosure] = {}
    for key, origin in origins:
        if origin.certain:
            found[key] = Disclosure.MODEL
        else:
            found.setdefault(key, Disclosure.POSSIBLY_MODEL)
    return found
