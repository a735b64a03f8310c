"""Finding every stored file that a merge left broken, and writing and staging its merge."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.records.formats import DRAFTS, RECORD
from draft_stability.records.merging.files import (
    PresentApproval,
    Repository,
    StoredFile,
    Versions,
    has_markers,
    lines_of,
)
from draft_stability.records.model import Record
from draft_stability.records.store import Store
from draft_stability.util.files import (
    FileError,
    digest,
    locked,
    read_text,
    text_if_readable,
    work_tree_of,
)


@dataclass
class Resolution:
    """What one run did, and what it left."""

    resolved: list[StoredFile] = field(default_factory=list)
    errors: list[FileError] = field(default_factory=list)
    staged: bool = False
    unmerged: list[Path] = field(default_factory=list)
    """The files that git still has in conflict, ours or not."""
    waiting_command: str | None = None


def resolve(folder: Path, present: PresentApproval) -> Resolution:
    """Merge the conflicted stored files of a folder's repository or, outside git, below it."""
    root = work_tree_of(folder)
    repository = Repository(root) if root else None
    paths = repository.stored_files() if repository else folder.glob(f"**/{RECORD_FOLDER}/**/*")
    unmerged = repository.unmerged() if repository else {}
    files = [file for path in sorted(paths) if (file := StoredFile.at(path, present))]
    result = Resolution()
    for file in files:
        try:
            with locked(file.docs_dir) if file.docs_dir.is_dir() else nullcontext():
                if repository and file.path in unmerged:
                    merged = _from_stages(file, repository.versions(file.path, unmerged[file.path]))
                elif (merged := _without_stages(file, repository)) is None:
                    continue
                file.write(merged)
                result.resolved.append(file)
                if repository and isinstance(merged, Record):
                    result.resolved += _restore_drafts(file, merged, files, repository)
        except FileError as error:
            result.errors.append(error)
    if repository:
        if result.resolved:
            repository.stage(file.path for file in result.resolved)
            result.staged = True
        result.unmerged = list(repository.unmerged())
        result.waiting_command = repository.waiting_command()
    return result


def _from_stages(file: StoredFile, versions: Versions) -> Any:
    """Merge git's stages, and then whatever has been stored in the file since the conflict."""
    merged = file.merge_texts(versions)
    sides = [text for text in (versions.ours, versions.theirs) if text is not None]
    if len(sides) == 1 and versions.base is None and file.codec is RECORD:
        file.note(None, "Only one side has a record of this name. If its page goes, delete it too.")
    text = text_if_readable(file.path)
    if not sides or lines_of(text) <= lines_of(*versions):
        return merged
    if (edited := file.parse_or_none(text)) is None:
        file.note(None, "Edits that were made to the unreadable file have been replaced.")
        return merged
    file.note(None, "What was stored in the file since the conflict is merged too.")
    # The edits were made on top of one side: the one most like the file.
    edited_side = min(sides, key=lambda side: (len(lines_of(side) ^ lines_of(text)), side))
    return file.merge(file.parse_or_none(edited_side), merged, edited)


def _without_stages(file: StoredFile, repository: Repository | None) -> Any:
    """Merge a file whose conflict was staged or committed. Give `None` for a sound file."""
    if not file.path.is_file():
        return None
    text = read_text(file.path)
    try:
        file.codec.decode(file.path, text)
    except FileError as error:
        damage = error
    else:
        return None
    # Git's own versions are better than markers, which may lack the base or have been deleted.
    for versions in repository.earlier_versions(file.path) if repository else ():
        if versions.ours and versions.theirs and lines_of(text) <= lines_of(*versions):
            return file.merge_texts(versions)
    if has_markers(text):
        return file.merge_markers(text)
    cause = f"{damage.cause} Git has no two sides to merge, so repair or restore the file."
    raise FileError(file.path, cause, damage.line)


def _restore_drafts(
    file: StoredFile, record: Record, files: list[StoredFile], repository: Repository
) -> list[StoredFile]:
    """Bring back a drafts file that one side deleted, if the merged record still needs it."""
    drafts = StoredFile.at(
        Store(file.docs_dir / RECORD_FOLDER).drafts_path(file.page), file.present
    )
    missing = record.all_drafts
    if not missing or drafts is None or drafts.path.exists():
        return []
    for other in files:
        if other.codec is DRAFTS and other.docs_dir == file.docs_dir:
            kept = other.parse_or_none(text_if_readable(other.path)) or ()
            missing -= {digest(draft.text) for draft in kept}
    deleted = drafts.parse_or_none(repository.text_before_deletion(drafts.path)) or ()
    if not any(digest(draft.text) in missing for draft in deleted):
        return []
    drafts.write(deleted)
    drafts.note(None, "One side deleted these drafts. They are back, since the record names them.")
    return [drafts]
