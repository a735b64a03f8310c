"""What has changed in a section since its approval, as far as git shows it."""

from pathlib import Path

from draft_stability.cli.listing import edit_listing
from draft_stability.gate.comparison.edits import edits_between
from draft_stability.gate.comparison.sides import Comparison, Side
from draft_stability.gate.comparison.steps import steps_between
from draft_stability.gate.ownership import SectionStatus
from draft_stability.history.checkout import Base
from draft_stability.hosts.earlier import side_at
from draft_stability.model.shown import lines_of
from draft_stability.model.site import Site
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
    steps = steps_between(was.section.form(), status.section.form())
    edits = edits_between(lines_of(was.section), lines_of(status.section), steps)
    return [f"Since {commit}:", *edit_listing(edits, "  ", limit=len(edits))]
