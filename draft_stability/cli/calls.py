"""The backend, progress, cost, caps and dry runs, for every command that calls a model."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from draft_stability.cli.arguments import positive
from draft_stability.cli.output import counted, print_result
from draft_stability.config.backend import AGENT_NAMES, BACKEND_READERS, Backend, read_backend
from draft_stability.config.rules import Rule
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import find_config, is_our_config, load_site
from draft_stability.llm.agents import installed_agents
from draft_stability.llm.spending import Usage, dollars
from draft_stability.model.findings import printable
from draft_stability.model.site import Site
from draft_stability.sources.library import AUTO
from draft_stability.util.errors import StabilityError

if TYPE_CHECKING:
    from draft_stability.judging.judge import Judge
    from draft_stability.llm.client import Client


def add_call_options(parser: ArgumentParser) -> None:
    """Add the options of a command that calls a model."""
    parser.add_argument(
        "--agent", choices=AGENT_NAMES, help="ask this coding agent, in place of the backend"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="count calls and tokens, call nothing"
    )
    parser.add_argument(
        "--max-cost", type=_money, metavar="USD", help="stop before spending more than this"
    )
    parser.add_argument(
        "--max-total-tokens", type=positive, metavar="N", help="stop before using more than this"
    )


def _money(word: str) -> float:
    try:
        return float(BACKEND_READERS["max_cost"](word))
    except StabilityError as error:
        raise ArgumentTypeError(str(error)) from None


def site_for_calls(arguments: Namespace) -> Site:
    """Read the site, even before `init`, with the agent and the caps of the command line."""
    config_file = find_config(arguments.config_file)
    # Someone who only tries a command need not have installed all that builds the docs.
    site = load_site(config_file, Request(even_if_off=True, make_do=not is_our_config(config_file)))
    if site.read_without:
        absent = ", ".join(site.read_without)
        print(printable(f"Read without what is not installed: {absent}."), file=sys.stderr)
    backend, judge = site.options.backend, site.options.judge
    if arguments.agent:
        backend, judge = _agent_for(arguments, backend), judge and _agent_for(arguments, judge)
    if not (backend or judge):
        choices = " or ".join(f"--agent {name}" for name in installed_agents())
        advice = f"Add {choices}" if choices else "Install a coding agent and add --agent NAME"
        raise StabilityError(f"there is no model to ask. {advice}, or set the `backend` option.")
    flags = {"max_cost": arguments.max_cost, "max_total_tokens": arguments.max_total_tokens}
    caps = {name: value for name, value in flags.items() if value is not None}
    backend, judge = backend and replace(backend, **caps), judge and replace(judge, **caps)
    return replace(site, options=replace(site.options, backend=backend, judge=judge))


def _agent_for(arguments: Namespace, configured: Backend | None) -> Backend:
    """Give the agent of the command line, under the caps of the backend that it replaces."""
    agent = read_backend({"agent": arguments.agent})
    if configured is None:
        return agent
    tokens = arguments.max_total_tokens or configured.max_total_tokens
    # An agent has no price, so a cap in tokens has to stand in for one in dollars.
    return replace(agent, max_total_tokens=tokens, max_cost=None if tokens else configured.max_cost)


def with_default_sources(site: Site) -> Site:
    """Give the site with `sources: auto` for every page, if no rule or pin sets `sources`."""
    rules = site.options.rules
    pins = [page.pin for page in site.pages.values()]
    pins += [section.pin for section in site.sections()]
    if any("sources" in keys for keys in (*(rule.keys for rule in rules), *pins)):
        return site
    rules = (Rule("**", {"sources": (AUTO,)}), *rules)
    return replace(site, options=replace(site.options, rules=rules))


def judge_of(site: Site, arguments: Namespace) -> "Judge":
    """Make the site's judge for one run of a command."""
    from draft_stability.judging.judge import Judge

    return Judge.of(site.paths, site.options, arguments.dry_run, progress)


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Show a bar if stderr is a terminal, and yield the function that moves it one step."""
    from tqdm import tqdm

    disable = None if total else True  # with None, tqdm asks whether stderr is a terminal
    with tqdm(total=total, unit=unit, disable=disable, mininterval=1) as bar:
        yield bar.update


def usage_line(usage: Usage) -> str:
    """Say what a run has spent."""
    tokens = f"{'about ' if usage.estimated else ''}{usage.tokens:,} tokens"
    money = "" if usage.cost is None else f" (about {dollars(usage.cost)})"
    return f"{counted(usage.calls, 'call')}, {tokens}{money} spent. {usage.cached} from the cache."


def report_dry_run(arguments: Namespace, client: "Client", extra: Mapping[str, Any]) -> int:
    """Print what a run would spend, and give the exit status."""
    usage = client.usage
    lines = [
        f"Would make {counted(usage.calls, 'call')}, for about {usage.tokens:,} tokens. "
        f"{usage.cached} more would come from the cache.",
        "The model's price is unknown."
        if usage.cost is None
        else f"That is about {dollars(usage.cost)} at the list price.",
    ]
    if cap := client.budget.cap_passed():
        lines.append(f"The run would stop early, at the cap of {cap}.")
    data = {"calls": usage.calls, "cached": usage.cached, "tokens": usage.tokens}
    print_result(arguments.format, {**data, "cost": usage.cost, **extra}, *lines)
    return 0
