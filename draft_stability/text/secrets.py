"""Masking the secrets in a text, with every line left in its place.

A secret is known by its shape, as a private key or a token is, or by the name that it is given.
"""

import logging
import re
import warnings
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import pairwise

MASK = "[masked]"

_LONGEST_UNQUOTED = 300
# How far before a name to look for what leads up to it, such as a call.
_LOOK_BACK = 30
_Span = tuple[int, int]

# A key that has no end line stops at the first line that cannot be part of one.
_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
    r"((?:(?!-----)(?:[\w\s+/=\\\"'`,#*]|(?<=[A-Za-z])[:-]))*)"
)
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/]{16,}=*|[A-Za-z0-9+/]{2,15}=*(?=(?:\W|\\[nr])*\Z)")
_IN_ADDRESS = re.compile(
    r"://[^\s:/'\"]{0,200}:([^\s/'\"]{1,200})@|://([0-9a-f]{20,200})@|:([^\s:'\"]{1,200})@tcp\("
)
_AUTHORIZATION = re.compile(r"\b(?:Bearer|Basic) ((?=[\w.+/=-]{0,99}[\d=])[\w.+/=-]{8,})")
_WORD = re.compile(r"[\w+/=.:-]{20,1000}", re.ASCII)
_TOKEN = re.compile(r"[A-Za-z0-9+/_-]{20,}=*")
# The modules of detect-secrets that know a vendor's tokens by their shape alone.
_VENDORS = (
    "aws azure_storage_key discord github_token gitlab_token jwt mailchimp openai pypi_token "
    "sendgrid slack square_oauth stripe telegram_token twilio"
)

_HINT = re.compile(r"pass|pw|secret|token|key|credential|auth|salt", re.IGNORECASE)
_NAME_END, _NAME_START = re.compile(r"[\w-]{0,60}"), re.compile(r"[\w-]{0,60}\Z")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_NAME = re.compile(
    r"(?:passw(?:or)?d|passphrase|secret|_(?:pass|pwd?)|(?:api|access|auth|bearer|refresh)_?token"
    r"|(?:api|access|auth|secret|private|signing|encryption|master|licen[cs]e)_?key)$"
)
_LITERAL = (
    r"""\s{0,80}(?:(?:Secret\w*|String::from|\[\]byte)?\(\s{0,80})?[bru@]?"""
    r"""(?P<quote>"{3}|'{3}|["'`])(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]){1,2000})(?P=quote)"""
)
# After a name: its closing marks, perhaps a type, and then `=`, a comparison or a fallback.
_ASSIGNED = re.compile(
    r"""["']?[\])]{0,2}(?:\[\d*\]|: ?[\w&'\[\]|. ]{1,30}?| string)?[ \t]{0,80}"""
    rf"(?::=|=>|<-|[=!]==?|[=:]|\|\||\?\?|or\b|, ?default ?=){_LITERAL}"
)
_ARGUMENT = re.compile(rf"""(?:["'],|\(| ){_LITERAL}""")
_TAKES_ARGUMENT = re.compile(
    rf"""(?:(?:env|get|set|put|fetch|define)\w{{0,{_LOOK_BACK}}}\(\s*["']|#define )\Z""", re.I
)
_UNQUOTED = re.compile(
    r"""(?:[ \t]*[=:][ \t]*|>)(?P<value>[^\s"'`<&][^\n<]*?)(?= #|(?<!\s)\s*$|<)""", re.M
)
_SETTING = re.compile(r"""(?:=|:-)(?P<value>[^\s"'`;&,()\[\]{}]+)(?![^\s"'`;&}])""")
# A template's field, a variable, an option, a path, or what a manual puts in a secret's place.
_STANDS_FOR_ONE = re.compile(
    r"\{[\w.\[\]()' -]*\}|\{\{|^\D*%(?:\(\w+\))?s\b|^\$(?:[{(]|[A-Z_]+\d?$|[a-z_]+$|\d$)"
    r"|^<.*>$|^--?[a-z-]+$|^(?:~|\.{0,2})/[a-z_.]+\b|^https?://|^\W*$|\.\.\.|…"
    r"|(?i:^your|^x+$|^(?:true|false|yes|no|on|off|none|null|str|string|required|optional)$)"
)
_PLAIN_WORD = re.compile(r"[A-Za-z]*\d{0,4}[a-z]?")


def masked(text: str, unquoted: bool = False) -> str:
    """Put `MASK` in the place of each secret.

    `unquoted` is for settings and shell scripts, where a value needs no quotes.
    """
    pieces, done = [], 0
    for start, end in sorted((*_by_shape(text), *_by_name(text, unquoted))):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def could_be(line: str, quote: str) -> bool:
    """Say whether a quote is this line, with or without its secrets masked."""
    first, *rest = quote.split(MASK)
    if not rest:
        return line == quote
    *between, last = rest
    position = len(first)
    for piece in between:
        if (position := line.find(piece, position)) < 0:
            return False
        position += len(piece)
    return line.startswith(first) and line[position:].endswith(last)


def _by_shape(text: str) -> Iterator[_Span]:
    for key in _PRIVATE_KEY.finditer(text):
        if re.search(r"[A-Za-z0-9+/]{40}", key[1]):
            yield from (line.span() for line in _KEY_LINE.finditer(text, *key.span(1)))
    for found in (*_IN_ADDRESS.finditer(text), *_AUTHORIZATION.finditer(text)):
        group = found.lastindex or 1
        if not (_STANDS_FOR_ONE.search(found[group]) or _SECRET_NAME.match(found[group])):
            yield found.span(group)
    for word in _WORD.finditer(text):
        if not re.search(r"\d|[A-Z]{16}", word[0]):
            continue
        tokens = _TOKEN.finditer(text, *word.span())
        yield from (token.span() for token in tokens if _looks_random(token[0]))
        if any(shape.search(word[0]) for shape in _vendors_shapes()):
            # Without the name that it is assigned to.
            name = re.match(r"\w+=(?=[^=])", word[0])
            yield word.start() + (name.end() if name else 0), word.end()


def _looks_random(word: str) -> bool:
    """Say whether capitals, small letters and digits alternate as they do in no name."""
    for piece in re.findall(r"[A-Za-z0-9+]{16,}", word):
        kinds = [(char.isupper(), char.isdigit()) for char in piece]
        changes = sum(one != other for one, other in pairwise(kinds))
        in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}", piece)))
        if len(set(kinds)) == 3 and changes > 0.4 * len(piece) and in_words < 0.55 * len(piece):
            return True
    return False


@cache
def _vendors_shapes() -> list[re.Pattern[str]]:
    """Load the library's patterns. Its scanner is not used, since that may ask a vendor."""
    shown_by = warnings.showwarning
    modules = [import_module(f"detect_secrets.plugins.{name}") for name in _VENDORS.split()]
    if warnings.showwarning is not shown_by:  # importing it sends all warnings to a log
        logging.captureWarnings(False)
    return [
        shape
        for module in modules
        for detector in vars(module).values()
        if getattr(detector, "__module__", "") == module.__name__
        for shape in getattr(detector, "denylist", ())
    ]


def _by_name(text: str, unquoted: bool) -> Iterator[_Span]:
    end = 0
    for hint in _HINT.finditer(text):
        if hint.start() < end:
            continue
        start = hint.start() - len(_NAME_START.findall(text, hint.start() - 60, hint.start())[0])
        end = hint.end() + len(_NAME_END.findall(text, hint.end(), hint.end() + 60)[0])
        name, before = text[start:end], text[max(0, start - _LOOK_BACK) : start]
        found = _ASSIGNED.match(text, end)
        if not found and (_TAKES_ARGUMENT.search(before) or name.startswith(("set", "with"))):
            found = _ARGUMENT.match(text, end)
        if not found and (name.isupper() or name[0] == "-" or before.endswith(tuple(";?&{"))):
            found = _SETTING.match(text, end, end + _LONGEST_UNQUOTED)
        if not found and unquoted:
            found = _UNQUOTED.match(text, end, end + _LONGEST_UNQUOTED)
        if found and _is_secret(name, found["value"]):
            yield found.span("value")
            end = found.end()


def _is_secret(name: str, value: str) -> bool:
    """Say whether a value is a secret, given a name that hints at one."""
    parts = [part.lower() for part in _NAME_PART.findall(name)]
    if MASK in value or _STANDS_FOR_ONE.search(value):
        return False
    if _SECRET_NAME.search("_" + "_".join(parts)):
        # A field's name, variable or label, as in `"password": "Enter a password"`.
        said = [word.lower() for word in _NAME_PART.findall(value)]
        is_variable = value.isupper() and "_" in value and said[-1:] == parts[-1:]
        is_label = parts[-1] in said and (is_variable or " " in value or {*said} <= {*parts, "x"})
        return len(value) > 2 and not (is_label and not re.search(r"\d", value))
    # Most keys and tokens are a mapping's or a parser's, so the value must look the part too.
    if len(value) < 8 or " " in value or not re.search(r"\d", value):
        return False
    if not any(map(_is_hint, parts)) or re.search(r"[\\\[(]", value):
        return False
    pieces = re.split(r"[_./:-]", value)
    return parts[-1] == "token" or not all(map(_PLAIN_WORD.fullmatch, pieces))


def _is_hint(part: str) -> bool:
    return bool(_HINT.fullmatch(part.removesuffix("s")) or _SECRET_NAME.search(f"_{part}"))
