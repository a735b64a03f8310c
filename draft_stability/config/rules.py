"""The keys that a rule sets for pages, and that a pin sets for one section."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from draft_stability.config import values
from draft_stability.config.values import read_with
from draft_stability.documents import parse_yaml
from draft_stability.errors import StabilityError

if TYPE_CHECKING:
    from wcmatch.glob import WcMatcher

Keys = Mapping[str, Any]


@dataclass(frozen=True)
class Settings:
    """The keys in force for one section."""

    owner: str = field(default="measured", metadata=read_with(values.one_of("human", "measured")))
    exempt: bool = field(default=False, metadata=read_with(values.flag))
    contact: str = field(default="", metadata=read_with(values.text))
    sources: tuple[str, ...] = field(default=(), metadata=read_with(values.list_of(values.text)))
    brief: str = field(default="", metadata=read_with(values.text))
    checks: tuple[str, ...] = field(default=(), metadata=read_with(values.list_of(values.text)))
    written_by: str = field(default="", metadata=read_with(values.one_of("model")))


SETTING_READERS = values.readers_of(Settings)


@dataclass(frozen=True)
class Rule:
    match: str
    keys: Keys

    def covers(self, page_name: str) -> bool:
        return _matcher(self.match).match(unicodedata.normalize("NFC", page_name))


@cache
def _matcher(pattern: str) -> "WcMatcher[str]":
    from wcmatch import glob  # not loaded by sites without rules

    # macOS may store the accents of a file name apart from their letters.
    pattern = unicodedata.normalize("NFC", pattern).removeprefix("./").strip("/")
    return glob.compile([pattern, f"{pattern}/**"], flags=glob.GLOBSTAR | glob.DOTGLOB)


def read_rule(value: Any) -> Rule:
    keys = values.read_keys(value, {"match": values.text, **SETTING_READERS})
    if "match" not in keys:
        raise StabilityError("a rule needs 'match', a glob of pages under the docs folder.")
    return Rule(keys.pop("match"), keys)


def read_pin(pin: str | Keys) -> Keys:
    """Check a pin, given as the YAML of a comment or as the options of a directive."""
    keys = values.read_keys(parse_yaml(pin) if isinstance(pin, str) else pin, SETTING_READERS)
    if not keys:
        raise StabilityError("it sets nothing.")
    return keys
