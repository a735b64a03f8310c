"""Judging a whole turn as it ends, since shell commands change files without an edit tool."""

import os
import pickle
from contextlib import suppress
from dataclasses import replace

from draft_stability.gate.comparison.changes import Act, Change
from draft_stability.gate.comparison.rule import changes_in
from draft_stability.gate.comparison.sides import Comparison, Side
from draft_stability.gate.ownership import statuses_of
from draft_stability.hook.before_edit import SWITCHED_OFF
from draft_stability.hook.plain_text import digest_of
from draft_stability.hook.surveys import Survey
from draft_stability.hook.turns import Outset
from draft_stability.util.git import GitError, git


def changes_since(outset: Outset, now: Survey) -> list[Change]:
    """List how a site differs from the turn's outset, but for what only older commits brought."""
    before = outset.survey
    changed = now.files_changed_since(before.stamps)
    brought = _brought_by_git(outset)
    if changed <= brought or (not now.packed_site and str(now.config_file) in brought):
        return []
    if now.error:
        subject = "the site, which can no longer be read or checked"
        return [Change(Act.EDIT, subject, now.config_file, detail=now.error)]
    if not now.packed_site:
        return [Change(Act.LOOSEN, SWITCHED_OFF, now.config_file)]
    shown = {name for side in (before, now) for page in side.pages.values() for name in page.files}

    def is_news(change: Change) -> bool:
        # Only digests were kept of a page that nothing guarded. A new pin adds no text to it.
        if change.act is Act.ADD and change.now:
            page = before.pages.get(change.now.page.name)
            if page and not page.packed and digest_of(change.now.section) in page.digests:
                return False
        own = {str(file) for at in (change.was, change.now) if at for file in at.page.files}
        causes = changed - (shown - own)
        return not (causes and causes <= brought)

    return list(filter(is_news, changes_in(Comparison(_side_of(before), _side_of(now)))))


def _side_of(survey: Survey) -> Side:
    site, records = pickle.loads(survey.packed_site), pickle.loads(survey.packed_records)
    pages = {name: pickle.loads(at.packed)[0] for name, at in survey.pages.items() if at.packed}
    return Side(
        replace(site, pages=pages), records, statuses_of(pages, site.options.rules, records)
    )


def _brought_by_git(outset: Outset) -> set[str]:
    """Name the files that older commits changed, as HEAD moved or in a merge under way."""

    def files(*arguments: str, stdin: str = "") -> set[str]:
        rows = git(outset.root, *arguments, "-z", stdin=stdin)
        return {str(outset.root / name) for name in os.fsdecode(rows).split("\0") if name}

    brought, names = set(), ("--name-only", "--no-renames")
    for span, tip in (("..", "HEAD"), ("...", "MERGE_HEAD")):
        with suppress(GitError):  # there was no commit yet, or there is no merge
            if moved := files("diff", f"{outset.commit}{span}{tip}", *names):
                since = f"--max-age={outset.time}"
                made = git(outset.root, "rev-list", since, tip, "--not", *outset.recent_commits)
                in_turn = ("diff-tree", "--stdin", "-r", "--root", "--cc", *names)
                touched = files(*in_turn, stdin=made.decode()) | files("diff", tip, *names)
                brought |= moved - touched - files("ls-files", "--others", "--exclude-standard")
    return brought
