"""Seeking model text in every section, and not only in those that the gate guards."""

from draft_stability.config.options import Options
from draft_stability.evidence.interface import Inquiry
from draft_stability.gate.ownership import Statuses
from draft_stability.model.page import Pages
from draft_stability.model.paths import Paths
from draft_stability.model.prose import Prose
from draft_stability.records.store import Store


def inquiry_of_all(
    statuses: Statuses, pages: Pages, paths: Paths, options: Options, store: Store
) -> Inquiry:
    """Make an inquiry about every section, whatever its verdict, approval or baseline."""
    targets = [Prose(status.section) for status in statuses.values()]
    settings = {key: status.settings for key, status in statuses.items()}
    return Inquiry(targets, settings, pages, paths, options, store)
