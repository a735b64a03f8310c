"""`follow` and `resolve`: keeping the records in step with renames and merges."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from draft_stability.cli.output import Result
from draft_stability.gate.assessment import Assessment
from draft_stability.hosts.discovery import find_config, load_site
from draft_stability.model.site import Site
from draft_stability.records.editor import editing
from draft_stability.records.merging import workflow
from draft_stability.records.merging.files import StoredFile
from draft_stability.records.merging.workflow import Resolution
from draft_stability.records.model import Approval
from draft_stability.reporting import counted
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown, working_in

_MAX_FILES_NAMED = 5


def follow(arguments: Namespace) -> Result:
    """Update the records after headings or pages were renamed or moved."""
    site = load_site(arguments.config_file)
    with editing(site) as editor:
        moves = {key: old for key, old in editor.records.entries.items() if key != old.key}
        for page, _ in moves:
            editor.refile(page)
    lines = (f"{old.page}#{old.id} is now {page}#{key}." for (page, key), old in moves.items())
    data = {"sections": [{"page": page, "id": key} for page, key in moves]}
    return Result(data, [*lines, f"Moved {counted(len(moves), 'entry')}."])


def resolve(arguments: Namespace) -> Result:
    """Merge the records, drafts and baselines that are in conflict, and stage them."""
    start = find_config(arguments.config_file).parent if arguments.config_file else Path.cwd()
    result = workflow.resolve(start, partial(_present_approval, cache(_site_of)))
    data = {
        "resolved": list(map(_file_data, result.resolved)),
        "errors": [{"path": shown(error.path), "message": error.cause} for error in result.errors],
        "staged": result.staged,
        "unmerged": list(map(shown, result.unmerged)),
        "next": _next_step(result),
    }
    return Result(data, _lines(result), errors=list(map(str, result.errors)))


def _site_of(docs_dir: Path) -> Site | None:
    """Load a folder's site, unless that fails, as it may in the middle of a merge."""
    try:
        with working_in(docs_dir):
            return load_site(None)
    except (StabilityError, OSError):
        return None


def _present_approval(
    site_of: Callable[[Path], Site | None], docs_dir: Path, page: str, section: str
) -> Approval | None:
    """Make an unsigned approval of a section as it now reads, to choose between two others."""
    if (site := site_of(docs_dir)) is None:
        return None
    pages = {name: own for name, own in site.pages.items() if own.path == docs_dir / page}
    statuses = Assessment.unrecorded(replace(site, pages=pages)).statuses
    status = next((each for each in statuses.values() if each.section.id == section), None)
    return status.approval_by(name="", reason="") if status else None


def _file_data(file: StoredFile) -> dict[str, Any]:
    return {
        "path": shown(file.path),
        "kind": file.kind,
        "removed": not file.path.exists(),
        "notes": [{"section": section, "message": text} for section, text in file.notes],
    }


def _lines(result: Resolution) -> Iterator[str]:
    for file in result.resolved:
        yield f"{'Merged' if file.path.exists() else 'Removed'} {shown(file.path)}"
        for section, text in file.notes:
            yield f"  #{section}: {text}" if section else f"  {text}"
    if result.resolved:
        done = "Resolved and staged" if result.staged else "Resolved"
        yield f"{done} {counted(len(result.resolved), 'file')}."
    elif not result.errors:
        yield "Nothing to resolve: no record, drafts file or baseline is in conflict."
    if step := _next_step(result):
        yield step


def _next_step(result: Resolution) -> str:
    if result.errors:
        count = counted(len(result.errors), "file")
        return f"Left {count} untouched. Put right what each error names, and stage the file."
    finish = f"`git {result.waiting_command} --continue`" if result.waiting_command else "commit"
    if result.unmerged:
        names = ", ".join(map(shown, result.unmerged[:_MAX_FILES_NAMED]))
        more = len(result.unmerged) - _MAX_FILES_NAMED
        names += f" and {more} more" if more > 0 else ""
        return f"Next: merge and stage {names}, run `draft-stability check`, then {finish}."
    if not result.resolved:
        return ""
    then = f", then {finish}" if result.staged else ""
    return f"Next: run `draft-stability check`{then}."
