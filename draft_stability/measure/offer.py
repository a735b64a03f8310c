"""The draft that a writer may start from."""

from draft_stability.gate.ownership import SectionStatus
from draft_stability.records.store import Store


def best_draft(status: SectionStatus, store: Store) -> str:
    """Give the draft that is most like the others, less its questions. Empty if there is none."""
    from draft_stability.scoring.facts.layout import without_open_lines  # slow to load

    draft = store.drafts_by_digest.get(status.entry.central)
    return without_open_lines(draft.text)[0].strip() if draft else ""
