"""Storing scored drafts, whether they were imported or generated."""

from collections.abc import Sequence
from dataclasses import dataclass

from draft_stability.gate.ownership import standings_of, subheading_slugs
from draft_stability.records import changes
from draft_stability.records.editor import editing
from draft_stability.records.model import Draft, Entry
from draft_stability.sections.model import Section
from draft_stability.site import Site
from draft_stability.verdicts import Verdict


@dataclass(frozen=True)
class Measurement:
    section: Section
    entry: Entry
    drafts: Sequence[Draft]


@dataclass(frozen=True)
class Outcome:
    section: Section
    before: Verdict
    entry: Entry


def store_measurements(site: Site, found: Sequence[Measurement], release: bool) -> list[Outcome]:
    outcomes = []
    with editing(site) as editor:
        standings = standings_of(site, editor.ledger)
        for measurement in found:
            section = measurement.section
            before = standings[section.key].measured_verdict
            subheadings = subheading_slugs(site.pages[section.page], section)
            old = editor.entry(section)
            entry = changes.remeasured(old, measurement.entry, before, subheadings, release)
            editor.put(section, entry)
            editor.keep_drafts(section.page, measurement.drafts, overwrite=release)
            outcomes.append(Outcome(section, before, entry))
    return outcomes
