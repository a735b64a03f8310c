"""`init`: set a project up, and say what is there and what to do next."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from statistics import mode

from draft_stability.cli.calls import with_default_sources
from draft_stability.cli.output import Result, write
from draft_stability.config.backend import AGENT_NAMES, read_backend
from draft_stability.config.codes import Code
from draft_stability.gate.assessment import assess
from draft_stability.gate.review import Review, review
from draft_stability.hosts.discovery import config_flag
from draft_stability.llm.agents import installed_agents
from draft_stability.llm.spending import dollars
from draft_stability.model.findings import target
from draft_stability.reporting import counted
from draft_stability.reporting.formats import first_report
from draft_stability.reporting.report import finding_data
from draft_stability.starting.agents import hook_notes, is_ignored_by_git
from draft_stability.starting.first_page import first_page
from draft_stability.starting.proposals import Proposal
from draft_stability.starting.workflow import Setup, read_setup, set_up
from draft_stability.util.errors import Command
from draft_stability.util.files import shown

# `baseline` can accept these findings.
_FOR_THE_BASELINE = (Code.MODEL_TEXT, Code.MODEL_BINDING_SENTENCE)


def init(arguments: Namespace) -> Result:
    """Switch the gate on, with rules for the pages that people should write."""
    setup = read_setup(arguments.config_file)
    proposals = setup.proposals
    is_asked = bool(proposals and arguments.format == "text" and sys.stdin and sys.stdin.isatty())
    if is_asked and not _user_accepts(proposals):
        proposals = []
    setup = set_up(setup, proposals, arguments.agents)
    result = review(setup.site)
    report = [] if setup.by_hand else first_report(setup.site)
    notes, next_step = list(_notes(setup, result)), _next_step(setup, result)
    has_hooks = arguments.agents and not (setup.by_hand or setup.is_disabled)
    hooks = list(hook_notes(setup.site.paths)) if has_hooks else []
    data = {
        "config_file": shown(setup.config_file),
        "rules": [{**proposal.rule, "reason": proposal.reason} for proposal in proposals],
        "changes": [{"path": shown(change.path), "diff": change.diff} for change in setup.changes],
        "by_hand": setup.by_hand or None,
        "notes": [*notes, *hooks],
        "report": report,
        "findings": list(map(finding_data, result.findings)),
        "next": "\n".join(next_step),
    }
    paragraphs = [[] if is_asked else _proposal_lines(proposals), notes, hooks, report, next_step]
    lines = [line for paragraph in filter(None, paragraphs) for line in ("", *paragraph)]
    return Result(data, lines[1:], 2 if setup.by_hand else 0)


def _user_accepts(proposals: Sequence[Proposal]) -> bool:
    write(sys.stdout, _proposal_lines(proposals))
    try:
        return input("Add these rules? [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return False


def _proposal_lines(proposals: Sequence[Proposal]) -> list[str]:
    lines = []
    for protects, heading in ((True, "Only people may write:"), (False, "Exempt:")):
        rows = [f"  {at.rule['match']}  {at.reason}" for at in proposals if at.protects == protects]
        lines += [heading, *rows] if rows else []
    return lines


def _notes(setup: Setup, result: Review) -> Iterator[str]:
    config = shown(setup.config_file)
    if setup.by_hand:
        yield "Nothing was changed."
        return
    if setup.how_to_switch_on:
        yield f"Switched draft-stability on in {config}. Add it to the docs' requirements."
        yield "Readers see a mark only on sections that are protected, verified or measured."
    elif setup.is_disabled:
        yield f"{config} names draft-stability, but leaves it off here."
    else:
        yield f"{config} has draft-stability on already."
    if Code.PROTECTED_CHANGED.value in setup.site.options.fail_on:
        yield "In CI, `check --base` fails any edit to protected text until a person approves it."
    elif setup.has_agents:
        yield "Most agents sign nothing. To stop their edits, add `protected-changed` to `fail_on`."
    written = [change.path for change in setup.changes]
    yield f"Commit {', '.join(map(shown, written))}." if written else "Nothing was changed."
    for path in filter(is_ignored_by_git, written):
        yield f"Git ignores {shown(path)}, so commit it with `git add -f`."
    if not any(status.is_protected for status in result.statuses.values()):
        yield "No page is protected yet. To keep one for people, put this under its title:"
        if mode(page.path.suffix for page in setup.site.pages.values()) == ".rst":
            yield from ("  .. stability::", "     :owner: human")
        else:
            yield "  <!-- stability: {owner: human} -->"


def _next_step(setup: Setup, result: Review) -> list[str]:
    """Give the one thing to do now, as lines."""
    flag = config_flag(setup.config_file)

    def command(verb: str, *arguments: str) -> str:
        return f"`{Command(verb, arguments).flagged(flag)}`"

    if setup.by_hand:
        again = f"Then add draft-stability to the docs' requirements, and run {command('init')}."
        return [*f"Next, by hand, in {setup.by_hand}".split("\n"), again]
    if setup.is_disabled:
        return [f"Next: run {command('check')} where the config switches it on."]
    if findings := result.findings:
        files = sorted({shown(finding.path) for finding in findings})
        where = files[0] if len(files) == 1 else counted(len(files), "file")
        count = counted(len(findings), "finding")
        fails = f"A strict build would fail today, on {count} in {where}."
        if all(finding.code in _FOR_THE_BASELINE for finding in findings):
            accept = f"{command('baseline')} accepts today's text, so that only new text fails."
            return [fails, f"Next: read the findings with {command('check')}.", accept]
        return [fails, f"Next: run {command('check')}, which says what to do about each."]
    if trial := _first_verify(setup):
        words, cost = trial
        return [f"Next, check one page against your code: {command('verify', *words)}", cost]
    return [f"Next: run {command('check')} in CI, on a clone with full history."]


def _first_verify(setup: Setup) -> tuple[list[str], str] | None:
    """Give the arguments of a `verify` that would work now, and a sentence on what it costs."""
    site, installed = with_default_sources(setup.site), installed_agents()
    agent = (installed or AGENT_NAMES)[0]
    chosen = first_page(site, assess(site).statuses, read_backend({"agent": agent}))
    if chosen is None:
        return None
    page, usage = chosen
    words = [target(page.path)]
    cost = f"It sends the page and code to a model: about {counted(usage.calls, 'call')} and "
    cost += f"{usage.tokens:,} tokens"
    if site.options.backend or site.options.judge:
        return words, cost + ("." if usage.cost is None else f", or {dollars(usage.cost)}.")
    login = "on your agent's login" if installed else f"once you install {agent} or another agent"
    return [*words, "--agent", agent], f"{cost}, {login}."
