"""The source files that a site's marks depend on, for a host that rebuilds when they change."""

from contextlib import suppress
from pathlib import Path

from draft_stability.gate.ownership import Statuses
from draft_stability.model.paths import Paths
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.util.errors import StabilityError


def sources_behind(statuses: Statuses, paths: Paths) -> set[Path]:
    """List the files in which an edit can make a record stale, or change cited code."""
    names: set[str] = set()
    globs: set[str] = set()
    for status in statuses.values():
        entry = status.entry
        names.update(excerpt.path for excerpt in entry.excerpts)
        names.update(cited.path for cited in entry.cited)
        names.update(cited.path for found in status.statements for cited in found.citations)
        if entry.inputs:
            globs.update(status.settings.sources)
    if not (names or globs):
        return set()
    library = SourceLibrary(paths)
    for glob in globs - {AUTO}:
        with suppress(StabilityError):  # the gate reports it
            names |= library.matching(glob)
    try:
        # A record can name any path, and only the project's own files are sources.
        return {paths.root / name for name in names & library.names}
    except StabilityError:
        return set()
