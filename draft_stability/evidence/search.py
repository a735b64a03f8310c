"""Asking every kind of evidence."""

from draft_stability.evidence import drafts, fixes, git, written_by
from draft_stability.evidence.interface import Evidence, Inquiry


def gather_evidence(inquiry: Inquiry) -> dict[str, Evidence]:
    """Put an inquiry to each kind of evidence, and give the answers by kind."""
    return {kind.KIND: kind.find(inquiry) for kind in (drafts, fixes, git, written_by)}
