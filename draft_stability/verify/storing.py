"""Storing traces in the records."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from draft_stability.model.page import Section
from draft_stability.model.shown import ShownText
from draft_stability.model.site import Site
from draft_stability.records.editor import editing
from draft_stability.records.model import Statement


@dataclass(frozen=True)
class Trace:
    """A section's newly traced statements, not yet stored."""

    section: Section
    statements: tuple[Statement, ...]
    only: tuple[str, ...] = ()
    """The units that were asked about, if not the whole section."""
    dropped: int = 0
    """How many more statements the model gave whose words or lines were not real."""


def store_traces(site: Site, traces: Iterable[Trace]) -> None:
    """Merge traces into the records."""
    with editing(site.paths, site.pages) as editor:
        for trace in traces:
            digest = "" if trace.only else ShownText(trace.section).digest
            entry = editor.entry(trace.section)
            editor.put(trace.section, replace(entry, statements=trace.statements, traced=digest))
