"""The backend, caps, progress, cost and dry runs, for the commands that call a model."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict, replace
from typing import Any, TypeVar

from tqdm import tqdm

from draft_stability.cli.loading import load_named, may_pin_sources
from draft_stability.cli.output import Result, write
from draft_stability.cli.targets import key_data
from draft_stability.config.backend import Backend, read_backend
from draft_stability.config.rules import Rule
from draft_stability.hosts.declaration import Request
from draft_stability.hosts.discovery import find_config, is_our_config, load_site
from draft_stability.llm.agents import installed_agents
from draft_stability.llm.client import Client, client_for
from draft_stability.llm.spending import dollars
from draft_stability.model.page import Section, first_of
from draft_stability.model.site import Site
from draft_stability.reporting import counted
from draft_stability.sources.library import AUTO
from draft_stability.util.errors import StabilityError

Replies = TypeVar("Replies")


def site_for_calls(arguments: Namespace, targets: Sequence[str] = ()) -> Site:
    """Read the site, even before `init`, with the agent and the caps of the command line."""
    config_file = find_config(arguments.config_file)
    # Someone who only tries a command need not have installed all that builds the docs.
    request = Request(even_if_off=True, make_do=not is_our_config(config_file))
    site = load_named(config_file, targets, request)
    # Any page's pin would end the default of `sources: auto`.
    if not (site.is_whole or _sets_sources(site)) and may_pin_sources(site):
        site = load_site(config_file, request)
    if absent := ", ".join(site.read_without):
        write(sys.stderr, [f"Read without what is not installed: {absent}."])
    backend, judge = site.options.backend, site.options.judge
    if not (backend or judge or arguments.agent):
        choices = " or ".join(f"--agent {name}" for name in installed_agents())
        advice = f"Add {choices}" if choices else "Install a coding agent and add --agent NAME"
        raise StabilityError(f"there is no model to ask. {advice}, or set the `backend` option.")
    backend, judge = _as_asked(backend, arguments), judge and _as_asked(judge, arguments)
    return replace(site, options=replace(site.options, backend=backend, judge=judge))


def _as_asked(backend: Backend | None, arguments: Namespace) -> Backend | None:
    """Apply the command line to a backend. An agent keeps the caps of the one that it replaces."""
    tokens, cost = (backend.max_total_tokens, backend.max_cost) if backend else (None, None)
    tokens = arguments.max_total_tokens or tokens
    if arguments.agent:
        # An agent has no price, so a cap in tokens has to stand in for one in dollars.
        backend, cost = read_backend({"agent": arguments.agent}), None if tokens else cost
    cost = cost if arguments.max_cost is None else arguments.max_cost
    return backend and replace(backend, max_total_tokens=tokens, max_cost=cost)


def with_default_sources(site: Site) -> Site:
    """Give the site with `sources: auto` for every page, if no rule or pin sets `sources`."""
    if _sets_sources(site):
        return site
    rules = (Rule("**", {"sources": (AUTO,)}), *site.options.rules)
    return replace(site, options=replace(site.options, rules=rules))


def _sets_sources(site: Site) -> bool:
    pins = [page.pin for page in site.pages.values()] + [part.pin for part in site.sections()]
    return any("sources" in keys for keys in (*(rule.keys for rule in site.options.rules), *pins))


def judge_of(site: Site, arguments: Namespace) -> Client:
    """Make the client that traces and judges, for one run of a command."""
    return client_for(site.paths, site.options, "judge", arguments.dry_run, progress)


def run_calls(
    client: Client,
    planned: Mapping[str, Any],
    ask: Callable[[], Replies],
    conclude: Callable[[Replies], Result],
) -> Result:
    """Ask a model, and add what that cost to the conclusion.

    A dry run concludes nothing: it gives the likely cost, and `planned` for programs.
    """
    with redirect_stdout(sys.stderr):  # providers print, and stdout is kept for results
        replies = ask()
    usage = client.usage
    calls, tokens = counted(usage.calls, "call"), f"{usage.tokens:,} tokens"
    cost = None if usage.cost is None else f"about {dollars(usage.cost)}"
    if client.dry_run:
        lines = [
            f"Would make {calls}, for about {tokens}. "
            f"{usage.cached} more would come from the cache.",
            f"That is {cost} at the list price." if cost else "The model's price is unknown.",
        ]
        if cap := client.budget.cap_passed():
            lines.append(f"The run would stop early, at the cap of {cap}.")
        data = {name: getattr(usage, name) for name in ("calls", "cached", "tokens", "cost")}
        return Result({**data, **planned}, lines)
    result = conclude(replies)
    spent = f"{'about ' * usage.estimated}{tokens}{f' ({cost})' if cost else ''} spent"
    lines = [*result.lines, f"{calls}, {spent}. {usage.cached} from the cache."]
    return result._replace(data={**result.data, **asdict(usage)}, lines=lines)


def announce(arguments: Namespace, verb: str, count: int, skipped: Mapping[str, int]) -> None:
    """Say before a long run how many sections it takes, and why it passes over the others."""
    reasons = ", ".join(f"{number} {reason}" for reason, number in skipped.items())
    passed_over = f" Skipped {sum(skipped.values())}: {reasons}." if reasons else ""
    if arguments.format == "text":
        write(sys.stdout, [f"{counted(count, 'section')} to {verb}.{passed_over}"])


def with_failures(
    result: Result, lacking: str, failures: Mapping[str, Sequence[Section]]
) -> Result:
    """Add the sections for which the calls failed, which come grouped by cause."""
    failed = [key_data(one) | {"cause": cause} for cause in failures for one in failures[cause]]
    errors = [f"no {lacking} for {first_of(own)}: {cause}" for cause, own in failures.items()]
    return result._replace(data={**result.data, "failed": failed}, errors=errors)


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Show a bar if stderr is a terminal, and yield the function that moves it one step."""
    disable = None if total else True  # with None, tqdm asks whether stderr is a terminal
    with tqdm(total=total, unit=unit, disable=disable, mininterval=1) as bar:
        yield bar.update
