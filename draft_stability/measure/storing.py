"""Storing scored drafts, whether they were imported or generated."""

from collections.abc import Sequence
from dataclasses import dataclass

from draft_stability.gate.assessment import Assessment
from draft_stability.gate.ownership import subheading_slugs
from draft_stability.model.page import Section
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records import changes
from draft_stability.records.editor import editing
from draft_stability.records.model import Draft, Entry


@dataclass(frozen=True)
class Measurement:
    """A section's new drafts and their score, not yet stored."""

    section: Section
    entry: Entry
    drafts: Sequence[Draft]


@dataclass(frozen=True)
class Outcome:
    """A section's entry as it was stored, and the verdict that it had before."""

    section: Section
    before: Verdict
    entry: Entry


def store_measurements(site: Site, found: Sequence[Measurement], release: bool) -> list[Outcome]:
    """Merge measurements into the records. A verdict loosens only by `release` or by answers."""
    outcomes = []
    with editing(site) as editor:
        statuses = Assessment.of(site, editor.records).statuses
        for measurement in found:
            section = measurement.section
            before = statuses[section.key].measured_verdict
            subheadings = subheading_slugs(site.pages[section.page], section)
            old = editor.entry(section)
            entry = changes.remeasured(old, measurement.entry, before, subheadings, release)
            editor.put(section, entry)
            editor.keep_drafts(section.page, measurement.drafts, overwrite=release)
            outcomes.append(Outcome(section, before, entry))
    return outcomes
