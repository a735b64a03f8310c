"""The keys that a rule sets for pages, and that a pin sets for one section."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from draft_stability.config import values
from draft_stability.config.values import key
from draft_stability.util.documents import parse_yaml
from draft_stability.util.errors import StabilityError

if TYPE_CHECKING:
    from wcmatch.glob import WcMatcher

Keys = Mapping[str, Any]


@dataclass(frozen=True)
class Settings:
    """The keys in force for one section."""

    owner: str = key(
        "measured",
        values.one_of("human", "measured"),
        "`human` makes the section HUMAN. `measured` leaves it to the record.",
    )
    sealed: bool = key(
        False,
        values.flag,
        "`true` makes any difference from the section's last approval a finding. See "
        "[seals](../ownership.md#seals).",
    )
    exempt: bool = key(
        False, values.flag, "`true` makes the section EXEMPT, unless it is pinned human."
    )
    contact: str = key(
        "",
        values.text,
        "Whom readers should ask. Shown in the banner, where a mail or web address is a link.",
    )
    sources: tuple[str, ...] = key(
        (),
        values.list_of(values.text),
        "`auto`, to [find the code](../verifying.md#sources) behind the section, or globs of the "
        "files that it describes, from the config file's folder.",
        default_shown="`auto`, if no rule or pin sets it",
    )
    brief: str = key("", values.text, "What the section should cover. Goes into the prompt.")
    checks: tuple[str, ...] = key(
        (),
        values.list_of(values.text),
        "[Plain-language assertions](../checks.md) about the section, for `judge`.",
    )
    written_by: str = key(
        "",
        values.one_of("model"),
        "`model` declares the text model-written. That is evidence for the gate, and shows in the "
        "banner.",
    )

    @property
    def protects(self) -> bool:
        """Whether these keys alone keep a model from writing the section."""
        return self.owner == "human" or self.sealed


SETTING_READERS = values.readers_of(Settings)


@dataclass(frozen=True)
class Rule:
    """Keys for every page that a glob matches."""

    match: str
    keys: Keys

    def covers(self, page_name: str) -> bool:
        """Say whether the rule applies to a page."""
        return _matcher(self.match).match(unicodedata.normalize("NFC", page_name))


def keys_for(rules: Iterable[Rule], page_name: str) -> dict[str, Any]:
    """Give the keys that some rules set for a page. The last rule to set one wins."""
    keys: dict[str, Any] = {}
    for rule in rules:
        if rule.covers(page_name):
            keys.update(rule.keys)
    return keys


@cache
def _matcher(pattern: str) -> "WcMatcher[str]":
    from wcmatch import glob  # not loaded by sites without rules

    # macOS may store the accents of a file name apart from their letters.
    pattern = unicodedata.normalize("NFC", pattern).removeprefix("./").strip("/")
    return glob.compile([pattern, f"{pattern}/**"], flags=glob.GLOBSTAR | glob.DOTGLOB)


def read_rule(value: Any) -> Rule:
    """Check one item of `rules`."""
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
