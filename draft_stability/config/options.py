"""The plugin's options. In conf.py each is spelt `stability_<name>`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from draft_stability.config import values
from draft_stability.config.rules import Rule, read_rule
from draft_stability.config.values import read_with
from draft_stability.errors import StabilityError
from draft_stability.files import FileError


@dataclass(frozen=True)
class Options:
    rules: tuple[Rule, ...] = field(default=(), metadata=read_with(values.list_of(read_rule)))
    require_approval: bool = field(default=False, metadata=read_with(values.flag))
    banners: str = field(
        default="all", metadata=read_with(values.one_of("all", "measured", "none"))
    )


OPTION_READERS = values.readers_of(Options)


def read_options(typed: Mapping[str, Any], config_file: Path, prefix: str = "") -> Options:
    try:
        return Options(**values.read_keys(typed, OPTION_READERS, prefix))
    except StabilityError as error:
        raise FileError(config_file, f"in the stability options, {error}") from None
