"""What has changed in a section since its approval, as far as git shows it."""

from collections.abc import Iterator
from pathlib import Path

from draft_stability.gate.comparison.rule import text_change
from draft_stability.gate.comparison.sides import Comparison, Side
from draft_stability.gate.ownership import SectionStatus
from draft_stability.history.checkout import Base
from draft_stability.hosts.earlier import side_at
from draft_stability.model.page import Section
from draft_stability.model.site import Site
from draft_stability.text.alignment import differences
from draft_stability.util.errors import StabilityError
from draft_stability.util.git import git


def changes_since_approval(status: SectionStatus, record: Path, site: Site) -> list[str]:
    """Say what changed after the approval was committed, or why that cannot be said.

    An approval holds only digests, so the text that it covered has to come from history.
    """
    approval, root = status.entry.approval, site.paths.root
    assert approval
    # This finds the commits that added or removed the approval's digest, newest first.
    search = "log", "--format=%H", "--no-show-signature", f"-S{approval.exact or approval.text}"
    try:
        commits = git(root, *search, "--", f":(literal){record}").decode().split()
        if not commits:
            return ["The approval is not committed, so git does not have the text that it covered."]
        then = side_at(site, Base(root, commits[0]))
    except StabilityError as error:
        return [f"Git cannot give the text that it covered: {error}"]
    commit = f"commit {commits[0][:12]}, which stored the approval"
    was = Comparison(then, Side.of(site)).predecessors.get(status.section.key)
    if not (was and was.approval):
        return [f"The change came before {commit}."]
    change = text_change(was, status)
    detail = f" {change.detail}." if change else ""
    return [f"Since {commit}:{detail}", *_changed_blocks(was.section, status.section)]


def _changed_blocks(was: Section, now: Section) -> Iterator[str]:
    before, after = ([it.title, *(block.text for block in it.blocks)] for it in (was, now))
    for same, gone, came in differences(before, after):
        for sign, texts in () if same else (("-", before[gone]), ("+", after[came])):
            yield from (f"  {sign} {line}" for text in texts for line in text.split("\n"))
