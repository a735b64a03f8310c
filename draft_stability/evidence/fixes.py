"""Fixes: what `verify --fix` wrote into a page is a model's."""

from collections import defaultdict

from draft_stability.evidence.interface import Evidence, Inquiry, Match, Origin
from draft_stability.model.prose import Prose
from draft_stability.text.inline import is_quoted_from
from draft_stability.text.sentences import sentences_in
from draft_stability.util.files import digest, shown

KIND = "fix"


def find(inquiry: Inquiry) -> Evidence:
    """Seek each fix on its own page, or on any if that page is gone."""
    by_page: dict[str | None, list[tuple[str, Origin]]] = defaultdict(list)
    for page, record in inquiry.store.records.items():
        for fix in (fix for entry in record.sections.values() for fix in entry.fixes):
            description = (
                f"a fix by `verify --fix`, kept in {shown(inquiry.store.record_path(page))}"
            )
            origin = Origin(KIND, digest(fix), description)
            by_page[page if page in inquiry.pages else None].append((fix, origin))
    return Evidence(
        {
            target.section.key: [
                Match(origin, numbers, numbers)
                for fix, origin in (*by_page[target.section.page], *by_page[None])
                if (numbers := _sentences_of(fix, target))
            ]
            for target in inquiry.targets
        }
    )


def _sentences_of(fix: str, target: Prose) -> tuple[int, ...]:
    """Give the sentences of which a fix wrote more than half."""
    written = sentences_in([fix])
    return tuple(
        number
        for number, sentence in enumerate(target.sentences)
        if any(
            2 * len(own.words) > len(sentence.words) and is_quoted_from(own.text, sentence.text)
            for own in written
        )
    )
