"""Readers that turn what users typed into checked values, or say what is wrong with it."""

from collections.abc import Callable, Mapping
from dataclasses import field, fields
from typing import Any, TypeVar

from draft_stability.util.errors import StabilityError, suggestion

T = TypeVar("T")
Reader = Callable[[Any], T]

_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")


def read_with(reader: Reader[Any]) -> dict[str, Reader[Any]]:
    """Give the metadata that makes a dataclass field a key that users can set."""
    return {"read": reader}


def key(default: Any, reader: Reader[Any], meaning: str, default_shown: str = "") -> Any:
    """Declare an option or key as a dataclass field. The manual's tables are made from these.

    `meaning` is Markdown, with links from `docs/reference/`. `default_shown` stands in for a
    default that is too long to print, or that is worked out later.
    """
    metadata = {**read_with(reader), "meaning": meaning, "default_shown": default_shown}
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def readers_of(shape: type) -> dict[str, Reader[Any]]:
    """Give the reader of each field that users can set on a dataclass."""
    return {item.name: item.metadata["read"] for item in fields(shape) if item.metadata}


def key_named(typed: object) -> str:
    """Give the key that is meant, whatever its letter case and hyphens."""
    return str(typed).strip().lower().replace("-", "_")


def read_keys(value: Any, readers: Mapping[str, Reader[Any]], prefix: str = "") -> dict[str, Any]:
    """Check a mapping key by key. Keys may be typed in any letter case."""
    if not isinstance(value, Mapping):
        raise StabilityError(f"expected keys and values, not {value!r}.")
    result = {}
    for typed, item in value.items():
        name = key_named(typed)
        if name not in readers:
            hint = suggestion(name, readers, prefix)
            raise StabilityError(f"unknown key '{prefix}{typed}'. {hint}")
        if name in result:
            raise StabilityError(f"the key '{prefix}{name}' appears twice.")
        try:
            result[name] = readers[name](item)
        except StabilityError as error:
            raise StabilityError(f"{prefix}{name}: {error}") from None
    return result


def flag(value: Any) -> bool:
    """Read true or false, in any usual spelling."""
    word = str(value).strip().lower()
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise StabilityError(f"expected true or false, not {value!r}.")
    return word in _TRUE_WORDS


def text(value: Any) -> str:
    """Read text that is not blank."""
    if not isinstance(value, str) or not value.strip():
        raise StabilityError(f"expected text, not {value!r}.")
    return value.strip()


def one_of(*choices: str) -> Reader[str]:
    """Make a reader that takes one of these words, in any letter case."""

    def read(value: Any) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise StabilityError(f"'{value}' is not allowed. {suggestion(word, choices)}")
        return word

    return read


def list_of(reader: Reader[T]) -> Reader[tuple[T, ...]]:
    """Make a reader of a list. One item may stand without brackets."""

    def read(value: Any) -> tuple[T, ...]:
        if not isinstance(value, list | tuple):
            return () if value is None else (reader(value),)
        items = []
        for number, item in enumerate(value, 1):
            try:
                items.append(reader(item))
            except StabilityError as error:
                raise StabilityError(f"item {number}: {error}") from None
        return tuple(items)

    return read


def number(least: float, most: float) -> Reader[float]:
    """Make a reader of a number within bounds."""

    def read(value: Any) -> float:
        try:
            if least <= float(str(value)) <= most:
                return float(value)
        except ValueError:
            pass
        raise StabilityError(f"expected a number from {least} to {most}, not {value!r}.")

    return read


def whole(least: int, most: int) -> Reader[int]:
    """Make a reader of a whole number within bounds."""

    def read(value: Any) -> int:
        if not str(value).isdecimal() or not least <= int(value) <= most:
            raise StabilityError(f"expected a whole number from {least} to {most}, not {value!r}.")
        return int(value)

    return read


def optional(reader: Reader[T]) -> Reader[T | None]:
    """Make a reader that also takes an empty value."""
    return lambda value: None if value is None else reader(value)
