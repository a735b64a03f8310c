"""Findings and notices for people: file by file, and then what they have in common, once."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from draft_stability.cli.output import BOLD, DIM, RED, YELLOW, joined, painted
from draft_stability.config.codes import Code, without_links
from draft_stability.model.findings import Edit, Finding, edit_lines
from draft_stability.reporting import counted
from draft_stability.util.files import shown

_WIDTH = 100
_MAX_EXAMPLES = 3
_MAX_FILES_NAMED = 5
# A report that suggests one of these commands may point into a record. Its PATH:LINE is then no
# valid target, so the command is always given in full.
_ALWAYS_LISTED = ("forget", "import")


def report_lines(reports: Iterable[Finding]) -> Iterator[str]:
    """List the reports of each file, the commits that they name, and advice for each code."""
    ordered = sorted(reports, key=lambda report: (shown(report.path), report.line))
    by_file = groupby(ordered, lambda report: shown(report.path))
    paragraphs = [
        *(_file_lines(name, list(own)) for name, own in by_file),
        _commit_lines(ordered),
        *map(_advice_lines, _by_code(ordered)),
        _where_findings_are(ordered),
    ]
    for paragraph in paragraphs:
        if lines := list(paragraph):
            yield from (*lines, "")


def edit_listing(edits: Sequence[Edit], indent: str, limit: int = 5) -> Iterator[str]:
    """List edits with their texts in one column, where a difference is easy to see."""
    for label, text in edit_lines(edits, limit):
        yield indent + (f"{label + ':':8} {text.expandtabs(4)}" if label else text)


def _file_lines(name: str, reports: Sequence[Finding]) -> Iterator[str]:
    """List one file's reports. One that differs from the last only in its quote is cut short."""
    yield painted(name, BOLD)
    previous_facts = None
    for report in reports:
        kind, style = ("notice", YELLOW) if report.notice else ("FINDING", RED)
        start = joined(f"  {report.location}: ", painted(f"{kind} [{report.code.value}]", style))
        facts = report.code, report.section, report.statement, report.evidence
        if report.excerpt and facts == previous_facts:
            yield joined(start, f' Likewise: "{report.excerpt}"')
        else:
            yield joined(start, " ", _what_happened(report))
            if report.excerpt:
                yield f'      "{report.excerpt}"'
        yield from edit_listing(report.edits, " " * 6)
        previous_facts = facts


def _what_happened(report: Finding) -> str:
    """Give a report's statement with its evidence. A commit is described once, further down."""
    if not report.evidence:
        return report.statement
    evidence = f"commit {report.commit}" if report.commit else report.evidence
    return joined(report.statement.removesuffix("."), painted(f" ({evidence})", DIM))


def _commit_lines(reports: Sequence[Finding]) -> Iterator[str]:
    """Give each signature once, with the commits that bear it."""
    by_signature: dict[str, dict[str, None]] = defaultdict(dict)
    for report in reports:
        if report.commit and report.signature:
            by_signature[report.signature][report.commit] = None
    for signature, commits in by_signature.items():
        yield painted(f"{counted(len(commits), 'commit')} {signature}:", BOLD)
        yield from _wrapped(" ".join(commits))


def _by_code(reports: Sequence[Finding]) -> list[list[Finding]]:
    """Group reports by code. Findings come last, where a terminal leaves them in sight."""
    groups: dict[Code, list[Finding]] = defaultdict(list)
    for report in reports:
        groups[report.code].append(report)
    return sorted(groups.values(), key=lambda own: (not all(one.notice for one in own), len(own)))


def _advice_lines(reports: Sequence[Finding]) -> Iterator[str]:
    """Count the reports of one code, and say what to do about them."""
    code = reports[0].code
    kinds = Counter("notice" if report.notice else "finding" for report in reports)
    counts = " and ".join(counted(count, kind) for kind, count in sorted(kinds.items()))
    yield painted(f"{code.value}: {counts}", RED if "finding" in kinds else YELLOW)
    yield from _wrapped(without_links(code.advice))
    remedies = list(dict.fromkeys(filter(None, (report.remedy.commands for report in reports))))
    listed = [
        commands
        for number, commands in enumerate(remedies)
        if number < _MAX_EXAMPLES or commands[0].verb in _ALWAYS_LISTED
    ]
    yield from (f"    {command}" for commands in listed for command in commands)
    if rest := len(remedies) - len(listed):
        yield f"  For {rest} more, give the report's PATH:LINE as the target."


def _where_findings_are(reports: Sequence[Finding]) -> Iterator[str]:
    """Name the files with most findings, if notices may have hidden them."""
    files = Counter(shown(report.path) for report in reports if not report.notice)
    if 0 < files.total() < len(reports) and len(reports) > 2 * _MAX_FILES_NAMED:
        named = [f"{name} ({count})" for name, count in files.most_common(_MAX_FILES_NAMED)]
        rest = len(files) - len(named)
        more = f" and {counted(rest, 'more file')}" if rest else ""
        yield f"The findings are in {', '.join(named)}{more}."


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
