"""Numbers in any spelling: `1,5`, `5,000`, `twenty-five`, `fünf`, `三`."""

import re
from functools import cache
from typing import NamedTuple

from draft_stability.text.words import word_set


class _Language(NamedTuple):
    """How one language spells numbers."""

    values: dict[str, int]
    conjunction: str
    """The pattern of the "and" in "a hundred and five"."""
    common_words: frozenset[str]


def _values(small: str, tens: str, others: str) -> dict[str, int]:
    """Map number words to their values. A slash separates the forms of one word.

    `small` counts up from 0, `tens` goes from 20 to 90, and `others` lists `word=value`.
    """
    listed = [*enumerate(small.split()), *zip(range(20, 100, 10), tens.split(), strict=True)]
    for other in others.split():
        forms, value = other.split("=")
        listed.append((int(float(value)), forms))
    return {word: value for value, forms in listed for word in forms.split("/")}


_LANGUAGES = {
    "en": _Language(
        _values(
            "zero one two three four five six seven eight nine ten eleven twelve thirteen "
            "fourteen fifteen sixteen seventeen eighteen nineteen",
            "twenty thirty forty fifty sixty seventy eighty ninety",
            "hundred=100 thousand=1e3 million=1e6 billion=1e9",
        ),
        "and",
        word_set("the is are and of to with you it for"),
    ),
    "de": _Language(
        _values(
            "null ein/eins zwei/zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn "
            "vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn",
            "zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig",
            "hundert=100 tausend=1e3 million/millionen=1e6 milliarde/milliarden=1e9",
        ),
        "und",
        word_set("der die das und ist wird nach sie nicht eine den"),
    ),
    "fr": _Language(
        _values(
            "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze "
            "quinze seize",
            "vingt/vingts trente quarante cinquante soixante septante huitante/octante nonante",
            "quatre-vingt/quatre-vingts=80 cent/cents=100 mille/mil=1e3 million/millions=1e6 "
            "milliard/milliards=1e9",
        ),
        "et",
        word_set("le les est et une des après vous pas du fois"),
    ),
    "es": _Language(
        _values(
            "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece "
            "catorce quince dieciséis/dieciseis diecisiete dieciocho diecinueve",
            "veinte/veinti treinta cuarenta cincuenta sesenta setenta ochenta noventa",
            "veintiún=21 veintidós=22 veintitrés=23 veintiséis=26 cien/ciento/cientos/cientas=100 "
            "quinientos/quinientas=500 setecientos/setecientas=700 novecientos/novecientas=900 "
            "mil=1e3 millón/millon/millones=1e6",
        ),
        "y",
        word_set("el los las es y una después del por veces"),
    ),
    "pt": _Language(
        _values(
            "zero um dois/duas três/tres quatro cinco seis sete oito nove dez onze doze treze "
            "catorze/quatorze quinze dezesseis/dezasseis dezessete/dezassete dezoito "
            "dezenove/dezanove",
            "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
            "cem/cento/centos/centas=100 duzentos/duzentas=200 trezentos/trezentas=300 "
            "quinhentos/quinhentas=500 mil=1e3 milhão/milhões=1e6 bilhão/bilhões=1e9",
        ),
        "e",
        word_set("o os é uma não após do da em vezes"),
    ),
    "it": _Language(
        _values(
            "zero un/uno/una due tre/tré quattro cinque sei sette otto nove dieci undici dodici "
            "tredici quattordici quindici sedici diciassette diciotto diciannove",
            "venti/vent trenta/trent quaranta/quarant cinquanta/cinquant sessanta/sessant "
            "settanta/settant ottanta/ottant novanta/novant",
            "cento=100 mille/mila=1e3 milione/milioni=1e6 miliardo/miliardi=1e9",
        ),
        "e",
        word_set("il gli è di dopo che della per volte"),
    ),
    "nl": _Language(
        _values(
            "nul een/één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien "
            "veertien vijftien zestien zeventien achttien negentien",
            "twintig dertig veertig vijftig zestig zeventig tachtig negentig",
            "honderd=100 duizend=1e3 miljoen=1e6 miljard=1e9",
        ),
        "en|ën",
        word_set("het een en van wordt niet na keer"),
    ),
}
ENGLISH_NUMBERS = word_set("once twice thrice half dozen").union(_LANGUAGES["en"].values)

_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth"
_IDIOMS = {
    "twice": "2 times",
    "thrice": "3 times",
    "half an hour": "30 minutes",
    "half a minute": "30 seconds",
    "half a second": "500 ms",
    "half a day": "12 hours",
    "one and a half": "1.5",
    "a dozen": "12",
    **{word: f"{n}{'rd' if n == 3 else 'th'}" for n, word in enumerate(_ORDINALS.split(), 3)},
}
_IDIOM = re.compile(rf"\b(?:{'|'.join(_IDIOMS)})\b", re.IGNORECASE | re.ASCII)
_ENGLISH_CUES = ENGLISH_NUMBERS | word_set(_ORDINALS)
_COMMON_WORDS = frozenset().union(*(language.common_words for language in _LANGUAGES.values()))
_AND_A_HALF = re.compile(r"(?<=\d) and a half\b")
_GERMAN_TIMES = re.compile(r"(?<=\w{3})mal\b")
_HAN_VALUES = {
    **dict(zip("〇一二三四五六七八九两零", [*range(10), 2, 0], strict=True)),
    **{"十": 10, "百": 100, "千": 1000, "万": 10000},
}
# Without a counter after them, these characters are mostly parts of other words.
_HAN_NUMBER = re.compile(
    rf"(?<!\d)[{''.join(_HAN_VALUES)}]{{1,12}}(?=[次回秒分个個天日件条倍度年周週]|小时|時間|毫秒)"
)
# Digits in groups of three, with the other sign before any decimals: `1,000.5`, `1.000,5`.
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,.])\d{3}(?:\1\d{3})*(?:(?!\1)[,.]\d+)?")


def language_of(words: frozenset[str], expected: str = "en") -> str:
    """Guess the language of some words. It takes two common words to overrule `expected`."""
    if len((words & _COMMON_WORDS) - _LANGUAGES[expected].common_words) < 2:
        return expected
    clues = {code: len(language.common_words & words) for code, language in _LANGUAGES.items()}
    best = max(clues, key=clues.__getitem__)
    return best if clues[best] > max(1, clues[expected]) else expected


def may_spell_numbers(words: frozenset[str], language: str) -> bool:
    """Tell cheaply whether `with_digits` is worth calling on a text with these words."""
    return language != "en" or not _ENGLISH_CUES.isdisjoint(words)


def with_digits(text: str, language: str) -> str:
    """Write number words as digits: "twenty-five" becomes "25"."""
    text = _IDIOM.sub(lambda idiom: _IDIOMS[idiom[0].lower()], text)
    if language == "de":
        text = _GERMAN_TIMES.sub(" mal", text)
    if language == "it":
        # "Cento" and "otto" share a vowel.
        text = text.replace("centott", "centoott")
    _, run = _patterns(language)
    return _AND_A_HALF.sub(".5", run.sub(lambda found: _digits(found[0], language), text))


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Give the patterns of one number word, and of a run of them such as "einundzwanzig"."""
    values, conjunction, _ = _LANGUAGES[language]
    word = f"(?:{'|'.join(sorted(values, key=len, reverse=True))})"
    run = rf"\b{word}(?:[ -]?(?:(?:{conjunction})[ -]?)?{word}){{0,12}}\b"
    return re.compile(word), re.compile(run, re.IGNORECASE)


def _digits(run: str, language: str) -> str:
    """Write a run of number words as one number, or as several if it is "two and three"."""
    word, _ = _patterns(language)
    values = _LANGUAGES[language].values
    parts = [values[found] for found in word.findall(run.lower())]
    # Alone, "one" is usually a pronoun or an article.
    if parts in ([], [1]):
        return run
    # `group` is the part below a thousand that is still being read.
    total = group = 0
    for part in parts:
        if part >= 1000:
            total, group = total + (group or 1) * part, 0
        elif part == 100 and group < 100:
            group = (group or 1) * part
        elif _may_follow(group % 100, part, language):
            group += part
        else:
            return word.sub(lambda found: str(values[found[0]]), run.lower())
    return str(total + group)


def _may_follow(before: int, part: int, language: str) -> bool:
    """Tell whether two values are parts of one number, in this order."""
    if before == 0:
        return True
    if language in ("de", "nl"):
        return before < 10 and part in range(20, 100, 10)
    # French counts on from sixty and from eighty: "soixante-douze".
    return before % 10 == 0 and part < (20 if language == "fr" else 10)


def with_han_digits(text: str) -> str:
    """Write Chinese and Japanese numerals before a counter as digits."""
    return _HAN_NUMBER.sub(_han_digits, text)


def _han_digits(number: re.Match[str]) -> str:
    total = digit = 0
    for value in map(_HAN_VALUES.__getitem__, number[0]):
        if value == 10000:
            total, digit = (total + digit or 1) * value, 0
        elif value >= 10:
            total, digit = total + (digit or 1) * value, 0
        else:
            digit = digit * 10 + value
    return str(total + digit)


def amount_of(digits: str) -> float | None:
    """Read digits as an amount. None for what is no single number, such as a version.

    Languages use the comma and the dot both ways, so either marks thousands before three digits.
    """
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        return None


def canonical(amount: float) -> str:
    """Write an amount so that equal ones give equal text, whatever a conversion's rounding."""
    return f"{amount:.12g}"
