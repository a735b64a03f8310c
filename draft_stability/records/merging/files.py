"""A stored file in conflict: its versions, from markers or from git, and their merge."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.records.formats import BASELINE, DRAFTS, RECORD, FileKind
from draft_stability.records.merging.entries import merge_baselines, merge_drafts, merge_records
from draft_stability.records.model import Approval
from draft_stability.records.store import (
    BASELINE_NAME,
    DRAFTS_SUFFIX,
    LITTER_PREFIXES,
    RECORD_SUFFIX,
)
from draft_stability.util.files import FileError, write_text
from draft_stability.util.git import GitError, git, git_fields, git_text

# Git lengthens the markers of a conflict that may end up inside another.
_MARKER = re.compile(r"^(<{7,}|\|{7,}|={7,}|>{7,})(?: |$)", re.MULTILINE)
# The markers that may come after each one. Text outside any conflict counts as following `>`.
_MAY_FOLLOW = {">": "<", "<": "|=", "|": "=", "=": ">"}
# What each command keeps in the git folder while it waits. The first match counts, since a
# rebase also leaves the later ones.
_COMMAND_BY_STATE_FILE = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}

PresentApproval = Callable[[Path, str, str], Approval | None]
"""Gives the approval that a section would get today, from its docs folder, page and id."""


class Versions(NamedTuple):
    """The texts of a file in a merge. `None` where there is no such file."""

    base: str | None
    ours: str | None
    theirs: str | None


def lines_of(*texts: str | None) -> set[str]:
    """Give the lines of some texts, less conflict markers and white space."""
    lines = (line for text in texts for line in (text or "").split("\n"))
    return {line.strip() for line in lines if not _MARKER.match(line)} - {""}


def has_markers(text: str) -> bool:
    """Say whether a text holds any conflict marker."""
    return bool(_MARKER.search(text))


def split_markers(path: Path, text: str) -> Versions:
    """Take a text with markers apart. It has a base only if every conflict shows one."""
    base: list[str] = []
    ours: list[str] = []
    theirs: list[str] = []
    versions_after = {">": (base, ours, theirs), "<": (ours,), "|": (base,), "=": (theirs,)}
    last, width, has_base = ">", 0, True
    for number, line in enumerate(text.split("\n"), 1):
        found = _MARKER.match(line)
        if not found or (last != ">" and len(found[1]) != width):
            for version in versions_after[last]:
                version.append(line)
        elif line[0] in _MAY_FOLLOW[last]:
            has_base = has_base and (last, line[0]) != ("<", "=")
            last, width = line[0], len(found[1])
        else:
            raise FileError(path, "a conflict marker is out of its place.", number)
    if last != ">":
        raise FileError(path, "a conflict lacks its closing marker.")
    return Versions("\n".join(base) if has_base else None, "\n".join(ours), "\n".join(theirs))


class Repository:
    """A git work tree, perhaps in the middle of a merge."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def stored_files(self) -> list[Path]:
        """List the files in every record folder, tracked or not."""
        pattern = f":(glob)**/{RECORD_FOLDER}/**"
        names = git_fields(
            self.root, "ls-files", "--cached", "--others", "--exclude-standard", "--", pattern
        )
        return sorted({self.root / name for name in names})

    def unmerged(self) -> dict[Path, dict[str, str]]:
        """Give the blob of each stage, for every file that is in conflict."""
        return self._stages("--unmerged")

    def versions(self, path: Path, stages: dict[str, str]) -> Versions:
        """Read a file's three stages, which git numbers 1 (base), 2 (ours) and 3 (theirs)."""
        return Versions(*(self._text(path, stages[n]) if n in stages else None for n in "123"))

    def earlier_versions(self, path: Path) -> Iterator[Versions]:
        """Give the versions of the merges that a file without stages may have come from."""
        if path in self._stages_before_staging:
            yield self.versions(path, self._stages_before_staging[path])
        with suppress(GitError):  # no merge is under way
            yield self._versions_in(path, "HEAD", "MERGE_HEAD")
        with suppress(GitError):  # its last commit is no merge, or the clone is shallow
            commit = self._last_commit(path)
            yield self._versions_in(path, f"{commit}^1", f"{commit}^2")

    def text_before_deletion(self, path: Path) -> str | None:
        """Give the last text of a file that either side deleted."""
        with suppress(GitError):
            return self._text_in("HEAD", path) or self._text_in(f"{self._last_commit(path)}^", path)
        return None

    def stage(self, paths: Iterable[Path]) -> None:
        """Stage files as they now are, or their removal."""
        names = "".join(f"{self._name(path)}\0" for path in paths)
        git(self.root, "update-index", "--add", "--remove", "-z", "--stdin", stdin=names)

    def waiting_command(self) -> str | None:
        """Name the git command that waits for `--continue`, if one does."""
        folder = Path(git_text(self.root, "rev-parse", "--absolute-git-dir"))
        for state_file, command in _COMMAND_BY_STATE_FILE.items():
            if (folder / state_file).exists():
                return command
        return None

    @cached_property
    def _stages_before_staging(self) -> dict[Path, dict[str, str]]:
        return self._stages("--resolve-undo")

    def _stages(self, option: str) -> dict[Path, dict[str, str]]:
        stages: dict[Path, dict[str, str]] = defaultdict(dict)
        for row in git_fields(self.root, "ls-files", option):
            facts, _, name = row.partition("\t")
            _, blob, stage = facts.split()
            stages[self.root / name][stage] = blob
        return dict(stages)

    def _versions_in(self, path: Path, ours: str, theirs: str) -> Versions:
        base = git_text(self.root, "merge-base", ours, theirs)
        return Versions(*(self._text_in(commit, path) for commit in (base, ours, theirs)))

    def _last_commit(self, path: Path) -> str:
        return git_text(self.root, "rev-list", "-1", "HEAD", "--", f":(literal){self._name(path)}")

    def _text_in(self, commit: str, path: Path) -> str | None:
        row = git_text(self.root, "ls-tree", commit, "--", f":(literal){self._name(path)}")
        return self._text(path, row.split()[2]) if row else None

    def _text(self, path: Path, blob: str) -> str:
        try:
            text = git(self.root, "cat-file", "blob", blob).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise FileError(path, "one version of the file is not UTF-8 text.") from None
        return text.replace("\r\n", "\n")

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


@dataclass
class StoredFile:
    """A record, a drafts file or a baseline, and the choices made in merging it."""

    path: Path
    codec: FileKind[Any]
    docs_dir: Path
    page: str
    present: PresentApproval
    notes: list[tuple[str | None, str]] = field(default_factory=list)
    """Each choice, as its section's id and a sentence. The id is `None` for the whole file."""

    @classmethod
    def at(cls, path: Path, present: PresentApproval) -> "StoredFile | None":
        """Tell a file's kind from its place. Give `None` for a file that is not ours."""
        folder = next((above for above in path.parents if above.name == RECORD_FOLDER), None)
        if folder is None or path.name.startswith(LITTER_PREFIXES):
            return None
        name = path.relative_to(folder).as_posix()
        if name == BASELINE_NAME:
            return cls(path, BASELINE, folder.parent, "", present)
        for codec, suffix in ((DRAFTS, DRAFTS_SUFFIX), (RECORD, RECORD_SUFFIX)):
            if name.endswith(suffix):
                return cls(path, codec, folder.parent, name.removesuffix(suffix), present)
        return None

    @property
    def kind(self) -> str:
        """The name of its kind."""
        return self.codec.name

    def note(self, section: str | None, text: str) -> None:
        """Keep something to tell the user."""
        self.notes.append((section, text))

    def parse_or_none(self, text: str | None) -> Any:
        """Parse a text, if there is one and it can be read."""
        with suppress(FileError):
            return None if text is None else self.codec.decode(self.path, text)
        return None

    def merge_texts(self, versions: Versions, from_markers: bool = False) -> Any:
        """Merge a file's versions. A base that cannot be read counts as none, which keeps more."""
        ours, theirs = self._side("our", versions.ours), self._side("their", versions.theirs)
        base = self.parse_or_none(versions.base)
        is_lost = from_markers if versions.base is None else versions.base.strip() and base is None
        if is_lost and self.codec is not DRAFTS:
            self.note(None, "No common version is known, so what one side removed may be back.")
        return self.merge(base, ours, theirs)

    def merge_markers(self, text: str) -> Any:
        """Merge the versions that a text's conflict markers show."""
        return self.merge_texts(split_markers(self.path, text), from_markers=True)

    def merge(self, base: Any, ours: Any, theirs: Any) -> Any:
        """Merge parsed versions."""
        if self.codec is RECORD:
            present = partial(self.present, self.docs_dir, self.page)
            return merge_records(base, ours, theirs, present, self.note)
        return (merge_drafts if self.codec is DRAFTS else merge_baselines)(base, ours, theirs)

    def write(self, content: Any) -> None:
        """Write merged content, if it can be read back. An empty record or drafts file goes."""
        if self.codec is BASELINE or (content.sections if self.codec is RECORD else content):
            text = self.codec.encode(content)
            self.codec.decode(self.path, text)
            write_text(self.path, text)
        else:
            self.path.unlink(missing_ok=True)

    def _side(self, whose: str, text: str | None) -> Any:
        # After some renames, git puts a merge of its own into a stage, with the markers.
        if text and has_markers(text):
            return self.merge_markers(text)
        try:
            return None if text is None else self.codec.decode(self.path, text)
        except FileError as error:
            where = f" at its line {error.line}" if error.line else ""
            cause = f"{whose} side cannot be read{where}: {error.cause}"
            raise FileError(self.path, cause) from None
