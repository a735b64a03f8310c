"""The numbers, units and names that a sentence gives."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from draft_stability.scoring.facts.vocabulary import word_for
from draft_stability.text.numbers import amount_of, canonical
from draft_stability.text.words import word_set


class UnitOfMeasure(NamedTuple):
    """What a unit measures, and its size in the base unit."""

    kind: str
    size: float


_DAY = 86400
_TIME = {
    1e-9: "ns nanosecond nanoseconds",
    1e-6: "us μs microsecond microseconds",
    1e-3: "ms msec msecs millisecond milliseconds millisekunden millisecondes milisegundos "
    "millisecondi milissegundos мс миллисекунд 毫秒 ミリ秒 밀리초",
    1: "s sec secs second seconds sek sekunde sekunden seconde secondes seconden segundo segundos "
    "secondo secondi с сек секунда секунду секунды секунд 秒 秒钟 秒間 초",
    60: "m min mins minute minutes minuten minuut minuto minutos minuti мин минута минуту минуты "
    "минут 分 分钟 分鐘 分間 분",
    3600: "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur ч час часа "
    "часов 小时 小時 時間 시간",
    _DAY: "d day days tage tagen jour jours día días dia dias giorno giorni dag dagen день дня "
    "дней 天 日 日間 일",
    7 * _DAY: "wk week weeks woche wochen semaine semaines semana semanas 周 週間 주",
    30 * _DAY: "month months monat monate monaten mois mes meses 个月 か月 ヶ月 개월",
    365 * _DAY: "yr year years jahr jahre jahren ans año años 年 년",
}
_SIZE = {
    1 / 8: "bit bits",
    1e3 / 8: "kbit kilobit kilobits",
    1e6 / 8: "mbit megabit megabits",
    1e9 / 8: "gbit gigabit gigabits",
    1e12 / 8: "tbit terabit terabits",
    1: "b byte bytes octet octets байт 字节 バイト",
    1e3: "kb kilobyte kilobytes ko кб",
    1e6: "mb megabyte megabytes mo мб",
    1e9: "gb gigabyte gigabytes гб",
    1e12: "tb terabyte terabytes тб",
    1e15: "pb petabyte petabytes",
    2**10: "kib ki kibibyte kibibytes",
    2**20: "mib mi mebibyte mebibytes",
    2**30: "gib gi gibibyte gibibytes",
    2**40: "tib ti tebibyte tebibytes",
}
_KINDS: dict[str, dict[float, str]] = {
    "time": _TIME,
    "size": _SIZE,
    "share": {0.01: "% percent pct prozent pourcent"},
    "frequency": {1: "hz hertz", 1e3: "khz kilohertz", 1e6: "mhz megahertz", 1e9: "ghz gigahertz"},
    "length": {
        1e-3: "mm millimeter millimeters millimetre millimetres",
        1e-2: "cm centimeter centimeters centimetre centimetres",
        1: "meter meters metre metres",
        1e3: "km kilometer kilometers kilometre kilometres",
    },
    "mass": {1e-3: "mg", 1: "g gram grams", 1e3: "kg kilogram kilograms"},
    "pixels": {1: "px pixel pixels"},
    "dollars": {1: "$ usd dollar dollars", 0.01: "cent cents"},
    "euros": {1: "€ eur euro euros", 0.01: "eurocent eurocents"},
    "pounds": {1: "£ gbp pound pounds", 0.01: "penny pence"},
    "yen": {1: "¥ jpy yen 円"},
    "characters": {1: "char chars character characters"},
    "words": {1: "word words"},
    "lines": {1: "line lines"},
    "count": {
        1: "x × time times mal fois veces vezes volte keer раз раза",
        1e3: "k thousand",
        1e6: "million",
        1e9: "billion",
    },
}
UNITS = {
    name: UnitOfMeasure(kind, size)
    for kind, sizes in _KINDS.items()
    for size, names in sizes.items()
    for name in names.split()
}
COUNT = UnitOfMeasure("count", 1)
TALLIES = frozenset({COUNT.kind, "characters", "words", "lines"})
"""Kinds that count things, and so compare with a bare number."""


NAME, URL, VERSION = "name", "url", "version"
_SHORT_FLAG, _LONG_FLAG, _BOOLEAN = "short flag", "long flag", "boolean"
LITERALS = (_SHORT_FLAG, _LONG_FLAG, _BOOLEAN)
"""Kinds of code that have one spelling, so that two of a kind are two claims."""


class Value(NamedTuple):
    """A quantity, name, URL or version that prose states, in a form that can be compared."""

    kind: str
    """One of the kinds above, or that of a unit, such as "time"."""
    normal: str
    """Its standard spelling. A quantity is given in the base unit of its kind."""
    content: tuple[str, ...]
    """What the value adds to the draft's content words."""
    bound: str = ""
    """The comparison that makes it a limit, such as ">=" for "at least"."""
    casual: bool = False
    """Whether prose often holds such a value without claiming anything: "in two ways"."""
    per: float = 0
    """The period of a rate, in seconds."""

    @property
    def rate(self) -> str:
        """The amount per second as text, or an empty string if the value is not a rate."""
        return f"{canonical(float(self.normal) / self.per)}/s" if self.per else ""


def _phrases(bound: str, phrases: str) -> dict[tuple[str, ...], str]:
    """Map each of some comma-separated phrases, as a tuple of words, to a bound."""
    return {tuple(phrase.split()): bound for phrase in phrases.split(",")}


_BOUNDS_BEFORE = {
    **_phrases(">=", ">=, ≥, at least, minimum, minimum of, min, no less than, no fewer than"),
    **_phrases(">=", "since, mindestens, au moins, al menos, 至少, 最少, 最小"),
    **_phrases("<=", "<=, ≤, at most, up to, maximum, maximum of, max, no more than, within"),
    **_phrases("<=", "not more than, höchstens, maximal, bis zu, au plus, hasta, 最多, 最大"),
    **_phrases(">", ">, more than, greater than, larger than, longer than, newer than"),
    **_phrases(">", "over, above"),
    **_phrases("<", "<, less than, fewer than, smaller than, shorter than, older than"),
    **_phrases("<", "under, below"),
}
_BOUNDS_AFTER = {
    **_phrases(">=", "+, or later, or newer, or higher, or above, or more, or greater"),
    **_phrases(">=", "and later, and newer, and above, and up, 以上"),
    **_phrases("<=", "or earlier, or older, or lower, or below, or less, or fewer"),
    **_phrases("<=", "and earlier, and older, and below, 以下"),
    **_phrases("<", "未満"),
}
_LONGEST_BOUND = 3  # words
BOUND_STEMS = frozenset(word_for(word).stem for phrase in _BOUNDS_BEFORE for word in phrase)
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_SMALL_NUMBERS = {"zero": "0", "one": "1", "once": "1"}
_SINGLE_UNITS = word_set("minute hour day week month year")
_PER = word_set("per a an each every pro par por")
_MOST_WORDS_BEFORE_PERIOD = 2
_MINUS = word_set("minus negative")
# A number after one of these points to a place, as in "step 2", and claims nothing.
_REFERENCES = word_set("step steps figure table section chapter schritt étape paso")
_EXAMPLE_PHRASES = {
    *[("for", "example"), ("for", "instance"), ("such", "as"), ("as", "in"), ("this", "example")],
    *[(",", "say"), ("zum", "beispiel"), ("par", "exemple"), ("por", "ejemplo")],
}
_EXAMPLE_OPENERS = word_set("e.g like suppose imagine z.b 例如 例えば")
_CODE_NUMBER = re.compile(r"([<>]=?)? ?([vV-]?\d+(?:[.,]\d+)*) ?([A-Za-z%]*)")
_FLAG = re.compile(r"-[A-Za-z]|--[A-Za-z][\w-]*")
_WORD = re.compile(r"[^\W_]+")


def example_start(words: Sequence[str]) -> int:
    """Return the position where a sentence's example begins, or its length if it has none."""
    for at, word in enumerate(words):
        if word in _EXAMPLE_OPENERS or (at and (words[at - 1], word) in _EXAMPLE_PHRASES):
            return at
    return len(words)


def value_at(
    tokens: Sequence[str], words: Sequence[str], at: int, as_written: frozenset[str]
) -> tuple[Value, int] | None:
    """Read the value that starts at a token, if any, and return it with the position after it."""
    token, word = tokens[at], words[at]
    if word in ("a", "an", "every"):
        following = words[at + 1] if at + 1 < len(words) else ""
        return _quantity("1", words, at, casual=True) if following in _SINGLE_UNITS else None
    if word in _SMALL_NUMBERS:
        return _quantity(_SMALL_NUMBERS[word], words, at, casual=True)
    if word in _PERIODS:
        period, _ = _quantity("1", [word, _PERIODS[word]], 0, casual=True)
        return period, at + 1
    if token[0] == "`":
        return _code(token[1:-1], words, at), at + 1
    if word.startswith(("http://", "https://")):
        return _url(token), at + 1
    if word[0].isdecimal() or (word[0] in "v-" and word[1:2].isdecimal()):
        if at and words[at - 1] in _REFERENCES:
            return None
        # A number that is not in the sentence as written was spelt out in words.
        casual = word not in as_written or word == "1"
        # "Minus" is a sign, unless it stands between two numbers.
        if at and words[at - 1] in _MINUS and not (at > 1 and words[at - 2][0].isdecimal()):
            word = "-" + word.lstrip("v-")
        return _quantity(word, words, at, casual)
    if token[0] == "-" or (len(token) > 1 and "'" not in token and word not in _EXAMPLE_OPENERS):
        return (_name(token), at + 1) if _WORD.search(token) else None
    return None


def with_period(value: Value, words: Sequence[str], end: int) -> tuple[Value, range]:
    """Attach a following period ("per minute") to a value, and give that period's positions."""
    if value.kind in (NAME, URL, VERSION, *LITERALS):
        return value, range(0)
    for at in range(end, min(end + _MOST_WORDS_BEFORE_PERIOD + 1, len(words) - 1)):
        unit = UNITS.get(words[at + 1])
        if words[at] in _PER and unit and unit.kind == "time":
            if at == end and (value.kind, value.normal) == (COUNT.kind, "1"):
                # "Once a day" is "daily" is "every 24 hours".
                seconds = canonical(unit.size)
                return Value("time", seconds, (seconds,), value.bound), range(at, at + 2)
            rated = value._replace(per=unit.size, casual=False)
            return rated._replace(content=(*value.content, rated.rate)), range(at, at + 2)
        if not (words[at].isalpha() and word_for(words[at]).stem):
            break
    return value, range(0)


def _code(code: str, words: Sequence[str], at: int) -> Value:
    """Read inline code as a URL, a quantity or a name."""
    if code.startswith(("http://", "https://")):
        return _url(code)
    found = _CODE_NUMBER.fullmatch(code.lower())
    if not found:
        return _name(code)
    bound, digits, unit = found.groups()
    if unit and unit not in UNITS:
        return _name(code)
    # A bound or a unit that is not in the code may be in the words around it.
    before = [bound] if bound else words[max(0, at - _LONGEST_BOUND) : at]
    after = [unit] if unit else words[at + 1 : at + 1 + _LONGEST_BOUND]
    value, _ = _quantity(digits, [*before, digits, *after], len(before), casual=False)
    return value


def _name(text: str) -> Value:
    # A call's arguments are an example. Its name is the claim.
    name = (text.partition("(")[0] or text).strip("\"' @")
    content = tuple(word_for(part).stem for part in _WORD.findall(name))
    if name.lower() in ("true", "false"):
        return Value(_BOOLEAN, name.lower(), content)
    if _FLAG.fullmatch(name):
        return Value(_LONG_FLAG if name.startswith("--") else _SHORT_FLAG, name, content)
    return Value(NAME, name, content)


def _url(text: str) -> Value:
    address = text.rstrip(".,;:!?*_/")
    local = "//localhost" in address or "//127.0.0.1" in address
    return Value(NAME if local else URL, address, (address,))


def _quantity(digits: str, words: Sequence[str], at: int, casual: bool) -> tuple[Value, int]:
    """Read a number with its unit and bound, and return it with the position after them."""
    end = at + 1
    number = digits.lstrip("v")
    amount = amount_of(number)
    unit = UNITS.get(words[end]) if end < len(words) else None
    # A version keeps its digits: 3.10 is not 3.1.
    is_dotted = "." in number and amount is not None and not amount.is_integer()
    if amount is None or (not unit and (number != digits or is_dotted)):
        kind, normal = VERSION, number.replace(",", ".")
        while normal.endswith(".0"):
            normal = normal[:-2]
        kind = kind if "." in normal else COUNT.kind
    else:
        if unit:
            end += 1
        kind, size = unit or COUNT
        amount *= size
        # "1 hour 30 minutes" is one amount.
        while kind == "time" and (smaller := _smaller_unit(words, end, size)):
            amount, size, end = amount + int(words[end]) * smaller, smaller, end + 2
        normal = canonical(amount)
        kind = VERSION if kind == COUNT.kind and "." in normal else kind
    bound = _bound_before(words, at)
    for length in (2, 1):
        if after := _BOUNDS_AFTER.get(tuple(words[end : end + length])):
            bound, end = after, end + length
            break
    # "Twice" and "one line" are turns of phrase more often than limits.
    loose = unit is None or (kind in TALLIES and normal in ("0", "1", "2"))
    return Value(kind, normal, (normal,), bound, casual and loose), end


def _smaller_unit(words: Sequence[str], at: int, size: float) -> float | None:
    """Give the size of a unit of time under `size`, if a count of one stands at a position."""
    if at + 1 < len(words) and words[at].isdecimal() and len(words[at]) <= 3:
        unit = UNITS.get(words[at + 1])
        if unit and unit.kind == "time" and unit.size < size:
            return unit.size
    return None


def _bound_before(words: Sequence[str], at: int) -> str:
    # One word may stand between: "at least Python 3.9".
    for end in (at, at - 1):
        for start in range(max(0, end - _LONGEST_BOUND), end):
            if bound := _BOUNDS_BEFORE.get(tuple(words[start:end])):
                return bound
    return ""
