"""The plugin's options. In conf.py each is spelt `stability_<name>`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from draft_stability.config import values
from draft_stability.config.backend import Backend, read_backend
from draft_stability.config.history import (
    AgentList,
    IgnoredCommit,
    read_agent_list,
    read_ignored_commit,
)
from draft_stability.config.rules import Rule, read_rule
from draft_stability.config.values import read_with
from draft_stability.errors import StabilityError
from draft_stability.files import FileError
from draft_stability.limits import MAX_DRAFTS_PER_MEASUREMENT
from draft_stability.render.labels import LABELS, read_labels
from draft_stability.sampling.prompt import DEFAULT_PROMPT, read_prompt
from draft_stability.scoring import DEFAULT_SCORER, SCORERS


@dataclass(frozen=True)
class Options:
    rules: tuple[Rule, ...] = field(default=(), metadata=read_with(values.list_of(read_rule)))
    backend: Backend | None = field(default=None, metadata=read_with(values.optional(read_backend)))
    judge: Backend | None = field(default=None, metadata=read_with(values.optional(read_backend)))
    samples: int = field(default=5, metadata=read_with(values.whole(3, MAX_DRAFTS_PER_MEASUREMENT)))
    scorer: str = field(default=DEFAULT_SCORER, metadata=read_with(values.one_of(*SCORERS)))
    prompt: str = field(default=DEFAULT_PROMPT, metadata=read_with(read_prompt))
    source_budget: int = field(default=40_000, metadata=read_with(values.whole(2000, 10_000_000)))
    generate: str = field(
        default="never", metadata=read_with(values.one_of("never", "missing", "stale"))
    )
    git: bool = field(default=True, metadata=read_with(values.flag))
    squashes: str = field(default="notice", metadata=read_with(values.one_of("notice", "fail")))
    agents: AgentList = field(default=AgentList(), metadata=read_with(read_agent_list))
    ignore_commits: tuple[IgnoredCommit, ...] = field(
        default=(), metadata=read_with(values.list_of(read_ignored_commit))
    )
    fail_on_stale: bool = field(default=False, metadata=read_with(values.flag))
    require_approval: bool = field(default=False, metadata=read_with(values.flag))
    banners: str = field(
        default="all", metadata=read_with(values.one_of("all", "measured", "none"))
    )
    publish_questions: bool = field(default=False, metadata=read_with(values.flag))
    labels: Mapping[str, str] = field(default_factory=LABELS.copy, metadata=read_with(read_labels))


OPTION_READERS = values.readers_of(Options)


def read_options(typed: Mapping[str, Any], config_file: Path, prefix: str = "") -> Options:
    try:
        options = Options(**values.read_keys(typed, OPTION_READERS, prefix))
        if options.generate != "never" and not options.backend:
            raise StabilityError(f"{prefix}generate: it needs a {prefix}backend.")
        return options
    except StabilityError as error:
        raise FileError(config_file, f"in the stability options, {error}") from None
