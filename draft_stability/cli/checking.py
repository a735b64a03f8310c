"""`check`, `baseline` and `report`: the gate, without building a site."""

import sys
from argparse import Namespace
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from draft_stability.cli.forges import annotations, sarif_log
from draft_stability.cli.listing import report_lines
from draft_stability.cli.loading import SITE_WIDE, has_deleted_pages, review_named
from draft_stability.cli.output import Result, write
from draft_stability.cli.pushed import pushed_commit, site_as_pushed
from draft_stability.cli.targets import sections_at
from draft_stability.config.codes import Code
from draft_stability.gate.baseline import as_baseline
from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.reports import change_reports
from draft_stability.gate.review import Review, review
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import load_site, with_config
from draft_stability.hosts.earlier import reading_base
from draft_stability.model.findings import Finding
from draft_stability.model.page import Section
from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.model.site import Site
from draft_stability.records.comment import is_record_file
from draft_stability.records.editor import editing
from draft_stability.reporting import counted, formats
from draft_stability.reporting.document import as_document, caveats_of
from draft_stability.reporting.report import as_data, finding_data, report_on, reports_data
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

# With any of these, some of today's findings cannot be seen, and their entries would be pruned.
_HIDING_FINDINGS = (Code.HISTORY_INCOMPLETE, Code.PIN_INVALID, Code.DRAFTS_MISSING)
_NO_HISTORY = (Code.HISTORY_ABSENT, Code.HISTORY_INCOMPLETE)


def check(arguments: Namespace) -> Result:
    """Report what would fail a strict build."""
    given, ref = arguments.config_file, arguments.base
    if arguments.changed and not ref:
        return _check_changed(arguments)
    targets = () if arguments.changed else arguments.paths
    if ref:
        site, gate, branch, off = _read_with_base(given, ref)
        if off and not _switching_off(branch):
            raise off
        reports = _switching_off(branch) if off else [*gate.reports, *change_reports(branch, gate)]
        gate = replace(gate, reports=reports)
    else:
        (site, _, gate), off = review_named(given, targets), None
    if targets and not off:
        gate = _narrowed(gate, site, sections_at(site, targets))
    return _result(arguments.format, site, gate)


def _read_with_base(given: Path | None, ref: str) -> tuple[Site, Review, Branch, NotEnabled | None]:
    """Run the gate while another process reads the base."""
    with reading_base(given, ref) as branch_of:
        site, off = _even_if_off(given)
        gate = review(site)
        return site, gate, branch_of(site), off


def _even_if_off(given: Path | None) -> tuple[Site, NotEnabled | None]:
    """Read a site, and give the error too if its config does not switch the gate on."""
    try:
        return load_site(given), None
    except NotEnabled as error:
        return load_site(given, Request(even_if_off=True)), error


def _check_changed(arguments: Namespace) -> Result:
    """Check the files that a commit hook names, or the commit that is being pushed."""
    if not (pushed := pushed_commit()):
        site = load_site(arguments.config_file)
        return _result(arguments.format, site, _review_of_change(site, arguments.paths))
    with site_as_pushed(arguments.config_file, pushed) as (copy, names):
        said = "is checked, not the work tree" if copy else "has no site with the gate on"
        write(sys.stderr, [f"The pushed commit {pushed.commit[:12]} {said}."])
        if not copy:
            return Result(reports_data(()))
        return _result(arguments.format, copy, _review_of_change(copy, names))


def _review_of_change(site: Site, names: Sequence[str]) -> Review:
    """Run the gate, and keep what is about the pages that show some changed files.

    It takes the whole site, since only a page can say which files it includes.
    """
    files = {Path(name).resolve() for name in names}
    result = review(site)
    decides = (
        file == site.paths.config_file or RECORD_FOLDER in file.parts or is_record_file(file)
        for file in files
    )
    # A list of changed files leaves out those that were deleted.
    if not files or any(decides) or has_deleted_pages(site.paths):
        return result
    showing = [section for section in site.sections() if files & {*site.pages[section.page].files}]
    return _narrowed(result, site, showing)


def _narrowed(result: Review, site: Site, sections: Collection[Section]) -> Review:
    """Keep what is about some sections, and whatever says that they could not be checked."""
    keys = {section.key for section in sections}
    pages = [site.pages[name] for name in {section.page for section in sections}]
    files = {
        *(path for page in pages for path in (page.path, *page.files)),
        *(result.store.record_path(page.name) for page in pages),
        *(page.path.with_name(f"{page.path.stem}.record.md") for page in pages),
        *(page.path.with_name("record.md") for page in pages),
    }
    others = (section for page in pages for section in page.sections if section.key not in keys)
    passed_over = {(section.path, section.id) for section in others}

    def is_kept(report: Finding) -> bool:
        if report.code is Code.RECORD_UNREADABLE and report.path not in files:
            return report.path.name.endswith(SITE_WIDE)
        is_ours = report.path in files and (report.path, report.section) not in passed_over
        return is_ours or report.code in _NO_HISTORY

    return replace(
        result,
        statuses={key: status for key, status in result.statuses.items() if key in keys},
        reports=list(filter(is_kept, result.reports)),
    )


def _switching_off(branch: Branch) -> list[Finding]:
    """Report that a change takes the gate away, unless the base had none either."""
    before, site = branch.comparison.old.statuses, branch.comparison.new.site
    lost = counted(sum(status.is_protected for status in before.values()), "protected section")
    message = (
        f"The change switches draft-stability off, for a site with {lost}. "
        "To leave on purpose, a person takes this check out of CI in the same change."
    )
    return [Finding(Code.PROTECTION_WEAKENED, site.paths.config_file, 1, message)] if before else []


def _result(output_format: str, site: Site, gate: Review) -> Result:
    root = site.paths.root
    gate = replace(gate, reports=with_config(gate.reports, site.paths.config_file))
    findings, notices, status = gate.findings, gate.notices, int(bool(gate.findings))
    if output_format == "sarif":
        return Result(sarif_log(gate.reports, root), status=status)
    if output_format == "github":
        lines = [*annotations(notices, root), *annotations(findings, root)]
    else:
        lines = list(report_lines(gate.reports))
    protected = sum(each.is_protected for each in gate.statuses.values())
    summary = (
        f"{counted(len(findings), 'finding')} and {counted(len(notices), 'notice')} "
        f"in {counted(len(gate.statuses), 'section')}, {protected:,} of them protected."
    )
    return Result(reports_data(gate.reports), [*lines, summary], status)


def baseline(arguments: Namespace) -> Result:
    """Accept today's findings, and drop entries that no longer apply."""
    site = load_site(arguments.config_file)
    with editing(site) as editor:
        store, gate = editor.records.store, review(site)
        if causes := [str(found) for found in gate.findings if found.code in _HIDING_FINDINGS]:
            raise StabilityError("\n".join([*causes, "The baseline was not changed."]))
        items, accepted = gate.baseline.items, gate.baseline.accepted
        entries = [item for item in items if not arguments.prune or item in accepted]
        store.write_baseline(as_baseline([*entries, *gate.baseline.hidden]))
    kept, pruned = len(accepted), len(gate.baseline.unused)
    added = len(set(entries)) - kept
    left = with_config(review(site).findings, site.paths.config_file)
    data = {"added": added, "kept": kept, "pruned": pruned, "findings": [*map(finding_data, left)]}
    summary = (
        f"{shown(store.baseline_path)}: {counted(added, 'entry')} added, {kept:,} kept, "
        f"{pruned:,} pruned. {counted(len(left), 'finding')} left."
    )
    return Result(data, [*report_lines(left), summary], int(bool(left)))


def report(arguments: Namespace) -> Result:
    """Sum up a site or one change, even if the gate is off. A change that switched it off fails."""
    given, ref = arguments.config_file, arguments.base
    if ref:
        site, gate, branch, off = _read_with_base(given, ref)
        facts = report_on(site, gate, ref, branch, _switching_off(branch) if off else ())
    else:
        site, _ = _even_if_off(given)
        facts = report_on(site, review(site))
    if arguments.format == "json":
        return Result({**as_data(facts), "caveats": caveats_of(facts)})
    document = as_document(facts)
    if arguments.format == "html":
        return Result(lines=formats.html(document, site.paths.root).split("\n"))
    if arguments.format == "markdown":
        return Result(lines=formats.markdown(document).split("\n"))
    return Result(lines=formats.screen(document))
