"""Text without its inline markup: as readers see it, and as a key to compare quotes by."""

import html
import re
from collections.abc import Sequence

from draft_stability.text.words import normalized

TITLE_ROLES = frozenset({"doc", "ref", "numref", "eq"})
"""Without a label, these show the title or number of their target, which is written elsewhere."""
LINKED_TITLE = "linked_title"
"""The one word that stands for such a title."""
LIST_MARK = r"(?:[-*+•]|\d{1,9}[.)]|#\.)"
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
"""These keep 2¹⁰ from reading as 210. Only after a word, outside code, do digests stay the same."""

_SPACING_TAG = re.compile(r"</?(?:t[dhr]|li|p|br|div|d[dt])\b", re.IGNORECASE)
_INLINE = re.compile(
    # Looking at the first character spares trying each branch at every letter.
    r"(?=[`:{!<\[\]])(?:"
    # Code, or a reStructuredText link.
    r"(?P<code>``[^`]{1,500}``|`[^`]{1,500}`)(?P<link>__?)?"
    # A role, in reStructuredText or MyST.
    r"|(?P<role>:[a-z][\w:.-]{0,40}:|\{[a-z][\w:.-]{0,40}\})`(?P<label>[^`]{1,500})`"
    # An image.
    r"|!\[[^\[\]]{0,300}\]\([^()]{0,1000}\)"
    # A link's target, or a footnote's mark.
    r"|\]\((?:[^()]|\([^()]{0,200}\)){0,1000}\)|\]\[[^\[\]]{0,200}\]|\[\^[^\[\]\s]{1,40}\]"
    r"|\[(?:#[\w-]{0,40}|\d{1,3}|\*)\]_"
    # An alert's kind, a comment or an HTML tag.
    r"|\[![A-Z]{3,10}\]|<!--[^<]{0,2000}?-->|</?[A-Za-z][\w-]*(?:\s[^<>]{0,1000})?/?>"
    # An attribute list.
    r"|\{ ?[:#.][^{}]{0,200}\})"
)

_ITEM = re.compile(rf"\s*(?:{LIST_MARK}|\(\d{{1,2}}\)|\d{{1,2}}:)\s+(.+)")

_MARKUP = str.maketrans("", "", "`*|\"'‘’“”[]")
_DASHES = str.maketrans("–—", "--")
_TOKEN = re.compile(r"[0-9A-Za-z]+|[^\s_]")
_EDGES = " .,;:-"


def plain(text: str) -> str:
    """Drop what readers do not see, such as link targets and tags, but keep every line break."""
    text = _INLINE.sub(_visible, text)
    return html.unescape(text) if "&" in text else text


def list_item(line: str) -> str | None:
    """Give the text of a line that a model wrote as a list's item, or None for any other line."""
    item = _ITEM.match(line)
    return item[1] if item else None


def statement_key(text: str) -> str:
    """Give a statement's words and signs, without markup, for comparing it with others.

    Spaces surround each word, so that one key is found in another only as whole words.
    """
    bare = normalized("NFKC", text).translate(_MARKUP).translate(_DASHES)
    return f" {' '.join(_TOKEN.findall(bare)).strip(_EDGES)} "


def is_quoted_from(quote: str, text: str) -> bool:
    """Say whether a statement stands in a text. The quote may have the source's markup or none."""
    whole = statement_key(text).lower()
    keys = (statement_key(form).lower() for form in (quote, plain(quote)))
    return any(key.strip() and key in whole for key in keys)


def questions_holding(words: str, questions: Sequence[str]) -> list[str]:
    """Pick the questions that match some words: exactly if any does, or else by holding them."""
    key = statement_key(words).lower()
    same = [question for question in questions if statement_key(question).lower() == key]
    return same or [question for question in questions if is_quoted_from(words, question)]


def line_key(line: str) -> str:
    """Give a line of code without its white space."""
    return "".join(line.split())


def _visible(markup: re.Match[str]) -> str:
    """Give what readers see of one piece of markup, with as many line breaks as it had."""
    if markup["code"] and not markup["link"]:
        return f"`{markup['code'].strip('`')}`"
    label = (markup["code"] or markup["label"] or "").strip("`")
    if _SPACING_TAG.match(markup[0]):
        label = " "
    if label.endswith(">"):
        # `label <target>`
        label = label.rpartition("<")[0] or label
    elif markup["role"] and markup["role"].strip(":{}").rpartition(":")[2] in TITLE_ROLES:
        label = f"[{LINKED_TITLE}]"
    elif markup["role"] and label.startswith("~"):
        # Sphinx shows `~module.name` as `name`.
        label = label.rpartition(".")[2]
    return label + "\n" * (markup[0].count("\n") - label.count("\n"))
