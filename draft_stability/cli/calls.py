"""Progress, cost and dry runs, for every command that calls a model."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from draft_stability.cli.output import counted, print_result
from draft_stability.sampling.sampler import Call, Sampler, Usage, estimate_tokens


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """A bar on stderr. Yields the function that moves it one step."""
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, disable=not total, mininterval=1) as bar:
        yield bar.update


def usage_line(usage: Usage) -> str:
    tokens = f"{'about ' if usage.estimated else ''}{usage.tokens:,} tokens"
    return f"{counted(usage.calls, 'call')}, {tokens} spent. {usage.cached} from the cache."


def report_dry_run(
    arguments: Namespace,
    sampler: Sampler,
    calls: Sequence[Call],
    reply_tokens: int,
    extra: Mapping[str, Any],
) -> int:
    distinct = list(dict.fromkeys(calls))
    needed = [call for call in distinct if not sampler.cached(call)]
    tokens = sum(estimate_tokens(call.prompt) + reply_tokens for call in needed)
    cached = len(distinct) - len(needed)
    print_result(
        arguments.format,
        {"calls": len(needed), "cached": cached, "tokens": tokens, **extra},
        f"Would make {counted(len(needed), 'call')}, for about {tokens:,} tokens. "
        f"{cached} more would come from the cache.",
    )
    return 0
