"""What an edit, or a whole turn, changes in a site.

An edit is judged before it is made, from the page as it stands and the proposal as plain text. A
turn is judged as rendered when it ends, since shell commands change files without an edit tool.
"""

from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import Indel

from draft_stability.config.options import read_options
from draft_stability.config.rules import Keys
from draft_stability.gate.assessment import Assessment
from draft_stability.gate.comparison.changes import Act, Change
from draft_stability.gate.comparison.rule import changes_in, option_changes, rule_changes
from draft_stability.gate.comparison.sides import Comparison
from draft_stability.gate.ownership import Statuses
from draft_stability.hook.plain_text import digest_of, plain_page, with_includes, word_hashes
from draft_stability.hook.surveys import Survey, is_stored, stamp_of, unpack
from draft_stability.hook.turns import Outset
from draft_stability.model.page import Page
from draft_stability.model.site import Site
from draft_stability.records.site_records import SiteRecords
from draft_stability.records.store import Store
from draft_stability.text.terms import differences
from draft_stability.util.files import FileError, text_if_readable
from draft_stability.util.git import GitError, git, git_fields

_SWITCHED_OFF = "the gate: draft-stability is switched off"
_MAX_HUNKS_TRIED = 50
Texts = Mapping[Path, str]


def changes_by_edit(
    proposed: Mapping[Path, str | None], survey: Survey, at_start: Survey | None
) -> Iterator[Change]:
    """Give what an edit would change in a site, apart from what it puts back as the turn began."""
    site: Site = unpack(survey.packed_site)
    after = {
        name: text or ""
        for path, text in proposed.items()
        for name in survey.names_of(path) or _as_new_file(path, site)
    }
    before = {path: _after_undoing(path, text, at_start) for path, text in after.items()}
    after = {path: text for path, text in after.items() if text != before[path]}
    for path, text in after.items():
        if is_stored(path):
            yield Change(Act.EDIT, "a stability record, which only draft-stability writes", path)
        elif str(path) in survey.shared_files:
            yield from _config_changes(path, before[path], text, site, survey)
        elif not path.exists() and _is_named_like_a_page(path, survey):
            page = plain_page(path.relative_to(site.paths.docs_dir).as_posix(), path, text)
            yield from changes_in(Comparison(_side(site, None), _side(site, page)))
    edited = set(map(str, after))
    for surveyed in survey.pages.values():
        if surveyed.is_guarded and not edited.isdisjoint(surveyed.files):
            page, entries, comment_entries = unpack(surveyed.packed)
            records = SiteRecords(Store(site.paths.record_dir), entries, comment_entries)
            yield from _page_changes(_side(site, page, records), page, before, after)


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
        return [Change(Act.LOOSEN, _SWITCHED_OFF, now.config_file)]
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


def _as_new_file(path: Path, site: Site) -> Iterator[Path]:
    """Name a file that is to be made in the docs folder as the site would."""
    docs_dir = site.paths.docs_dir
    for folder in path.parents:
        if folder.exists() and folder.samefile(docs_dir):
            yield docs_dir / path.relative_to(folder)


def _is_named_like_a_page(path: Path, survey: Survey) -> bool:
    return path.suffix in ({Path(name).suffix for name in survey.pages} or {".md", ".rst"})


def _after_undoing(path: Path, proposal: str, at_start: Survey | None) -> str:
    """Give a file's text with those parts of an edit made that only undo this turn's changes."""
    text, name = text_if_readable(path), str(path)
    if not at_start or at_start.stamps.get(name, ()) == stamp_of(name):
        return text
    if name in at_start.stamps and name not in at_start.word_hashes:
        return proposal  # there is no telling, and the turn's end will judge it
    start = array("H", at_start.word_hashes.get(name, b""))

    def is_a_step_back(before: str, after: str) -> bool:
        old, new = (array("H", word_hashes(words)) for words in (before, after))
        rest = Indel.distance(start, new)
        return rest == 0 or 0 < Indel.distance(old, new) == Indel.distance(start, old) - rest

    if is_a_step_back(text, proposal):
        return proposal
    lines, proposed = text.splitlines(keepends=True), proposal.splitlines(keepends=True)
    hunks = [(was, now) for same, was, now in differences(lines, proposed) if not same]
    for was, now in reversed(hunks[:_MAX_HUNKS_TRIED]):
        alone = [*lines[: was.start], *proposed[now], *lines[was.stop :]]
        lines = alone if is_a_step_back("".join(lines), "".join(alone)) else lines
    return "".join(lines)


def _page_changes(rendered: Assessment, page: Page, before: Texts, after: Texts) -> list[Change]:
    """Compare two plain readings of a page, which take their records from the host's reading."""
    old_texts = {
        file: before[file] if file in after else text_if_readable(file) for file in page.files
    }
    titles = frozenset(section.title for section in page.sections)
    sources = with_includes(page, old_texts, {**old_texts, **after})
    old_page, new_page = (plain_page(page.name, page.path, text, titles) for text in sources)
    old, new = (_side(rendered.site, plain) for plain in (old_page, new_page))
    as_rendered = Comparison(rendered, old).predecessors

    def completed(plain: Page, predecessors: Statuses) -> Assessment:
        records, sections = SiteRecords(rendered.records.store), []
        for section in plain.sections:
            was = predecessors.get(section.key)
            if was and (known := as_rendered.get(was.section.key)):
                pin = {**_unread(known.section.pin, was.section.pin), **section.pin}
                place = known.section
                section = replace(section, pin=pin, path=place.path, line=place.line)
                if entry := rendered.records.entries.get(place.key):
                    records.entries[section.key] = entry
                if entry := rendered.records.comment_entries.get(place.key):
                    records.comment_entries[section.key] = entry
            sections.append(section)
        pin = {**_unread(page.pin, old_page.pin), **plain.pin}
        return _side(rendered.site, replace(plain, sections=tuple(sections), pin=pin), records)

    new_side = completed(new_page, Comparison(old, new).predecessors)
    return changes_in(Comparison(completed(old_page, old.statuses), new_side))


def _unread(rendered: Keys, plain: Keys) -> Keys:
    """Give the keys of a pin that only the host found."""
    return {name: value for name, value in rendered.items() if name not in plain}


def _side(site: Site, page: Page | None, records: SiteRecords | None = None) -> Assessment:
    site = replace(site, pages={page.name: page} if page else {}, is_whole=False)
    return Assessment.of(site, records) if records else Assessment.unrecorded(site)


def _config_changes(path: Path, old: str, new: str, site: Site, survey: Survey) -> list[Change]:
    """List the ways in which a config, or one that it inherits, would be looser. None is run."""
    from draft_stability.hosts.discovery import host_for  # slow, and pages do without

    host = host_for(path)
    if not (host and host.outline):
        return []
    try:
        before, after = host.outline(path, old), host.outline(path, new)
        old_options = read_options(before.options or {}, path)
    except FileError:
        return []  # a config that cannot be parsed builds nothing, and any change may mend it
    if before.options is None:
        return []
    if after.options is None:
        return [Change(Act.LOOSEN, _SWITCHED_OFF, path)]
    if after.computed != before.computed:
        return [Change(Act.EDIT, "options that only running the config would show", path)]
    try:
        new_options = read_options(after.options, path)
    except FileError as error:
        return [Change(Act.EDIT, "the options, so they cannot be read", path, detail=error.cause)]
    return [
        *option_changes(old_options, new_options, site.paths),
        *rule_changes(old_options, new_options, sorted(survey.pages), site.paths),
    ]


def _side_of(survey: Survey) -> Assessment:
    site, records = unpack(survey.packed_site), unpack(survey.packed_records)
    pages = {name: unpack(at.packed)[0] for name, at in survey.pages.items() if at.packed}
    return Assessment.of(replace(site, pages=pages), records)


def _brought_by_git(outset: Outset) -> set[str]:
    """Name the files that older commits changed, as HEAD moved or in a merge under way."""

    def files(*arguments: str, stdin: str = "") -> set[str]:
        return {
            str(outset.root / name) for name in git_fields(outset.root, *arguments, stdin=stdin)
        }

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
