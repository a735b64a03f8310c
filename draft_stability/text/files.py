"""A source file's paragraphs and sentences, at any revision and without a host.

No block is parsed and none is left out, so whatever a host shows of a file is among its
sentences. Those that it does not show, such as code and comments, match nothing on the page.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from draft_stability.text.inline import LIST_MARK, plain
from draft_stability.text.markup import front_matter_of
from draft_stability.text.sentences import split_sentences
from draft_stability.text.terms import Terms, terms_of

Paragraph = tuple[str, str]
"""The heading above some lines, and those lines as written."""

_LONGEST_VALUE = 500
_RST_USE = re.compile(r"\|([\w-]{1,80})\|")
_RST_DEFINITION = re.compile(
    rf"^\.\. {_RST_USE.pattern} replace:: (.{{1,{_LONGEST_VALUE}}})$", re.MULTILINE
)
_JINJA_USE = re.compile(r"\{\{ ?(\w{1,80}) ?\}\}")


_UNDERLINES = ("==", "--", "~~", "^^")
# Words that only open a list item, a field or a directive. Each is a sentence of its own, so
# that a change of markup neither cuts a word from the text after it nor adds one.
_OPENER = (
    # A list item: `-`, `a)`, `(iv)`, `Step 2:`.
    rf"(?:{LIST_MARK}|[a-z]\)|\(?[0-9ivx]{{1,4}}\)|(?i:step) \d{{1,2}}[:.])(?=\s)|\d{{1,2}}、"
    # A reStructuredText directive or footnote, or a Markdown link's definition.
    r"|\.\. [^\n:]{1,80}::(?: \d[\w.]{0,20})?|\.\. \[[^\]\n]{1,40}\]|\[[^\]\n]{1,80}\]:"
    # A MyST directive.
    r"|(?:```|:::)[`:]{0,9} ?\{[\w:-]{1,40}\}(?: \d[\w.]{0,20})?"
    # A field's name, but not an icon's shortcode.
    r"|:(?!material-|fontawesome-|octicons-|simple-|lucide-)[^\s:`][^:`\n]{0,80}:(?=\s)"
)
# Headings, rows, JSON's keys, fences and the heads of admonitions and tabs end with their line.
_WHOLE_LINE = r"(?:[#|]|\x22[\w-]{1,80}\x22:|```|~~~|:::|!!!|\?\?\?|===|///|[-+=~^]{3}).*|(?=\n)"
_BREAK = re.compile(
    rf"\n[ \t>]{{0,200}}({_OPENER}|{_WHOLE_LINE})"
    rf"|<(?:!--|/?(?:li|tr|p|div|h\d)\b[^<>\n]{{0,200}}>)|-->"
)
_HTML_IMAGE = re.compile(r"""<img\b[^<>]{0,1000}?\balt=(["'])([^<>]{0,1000}?)\1[^<>]{0,1000}>""")
_ONE_LINE_DOCSTRING = re.compile(r""":\n[ \t]+(["'])(.+)\1$""", re.MULTILINE)
# Autodoc shows these. Other comments would match a page's words only by chance.
_DOC_COMMENTS = re.compile(r"#:.*(?:\n[ \t]*#:.*)*")


def paragraphs_of(file_name: str, source: str) -> list[Paragraph]:
    """Cut a file at its blank lines."""
    found, heading = [], ""
    for written in prose_in(file_name, source).split("\n\n"):
        text = written.strip("\n")
        if text[:1] == "#" or text.endswith(_UNDERLINES):
            heading = text.lstrip("#=-~^ \n").partition("\n")[0]
        found.append((heading, text))
    return found


def prose_in(file_name: str, source: str) -> str:
    """Give the part of a file that a page could show: for Python, its documentation."""
    if file_name.endswith((".py", ".pyi")):
        return "\n\n".join(_python_prose(source))
    if file_name.endswith(".ipynb"):
        return "\n\n".join(_notebook_cells(source))
    return _substituted(source)


@lru_cache(maxsize=4096)
def sentences_of(paragraph: str) -> tuple[tuple[Terms, str], ...]:
    """List a paragraph's sentences, each as its terms and as its text without inline markup."""
    stretches = _BREAK.split(f"\n{paragraph}")
    return tuple(sentence for text in stretches if text for sentence in _sentences_in(text))


def is_field_name(text: str) -> bool:
    """Say whether a sentence only names a field, as `:default:` does."""
    return text[:1] == text[-1:] == ":"


@lru_cache(maxsize=65536)
def _sentences_in(stretch: str) -> list[tuple[Terms, str]]:
    # An image's alt text is read as a link's label is.
    if "<img" in stretch:
        stretch = _HTML_IMAGE.sub(r" \2 ", stretch)
    if is_field_name(stretch):
        return [(terms, stretch)] if (terms := terms_of(stretch.strip(":"))) else []
    texts = split_sentences(plain(stretch.replace("![", "[")))
    return [(terms, text) for text in texts if (terms := terms_of(text))]


def _python_prose(source: str) -> Iterator[str]:
    for quotes in ('"' * 3, "'" * 3):
        pieces = source.split(quotes)
        yield from pieces[1::2]
        source = "".join(pieces[::2])
    yield from (text for _, text in _ONE_LINE_DOCSTRING.findall(source))
    for comment in _DOC_COMMENTS.findall(source):
        yield "\n".join(line.lstrip(" \t#:") for line in comment.split("\n"))


def _notebook_cells(source: str) -> list[str]:
    try:
        return ["".join(cell["source"]) for cell in json.loads(source)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):  # nobody can mend an old revision
        return []


def _substituted(source: str) -> str:
    """Put the values that a page defines in the place of their names. Lines keep their numbers."""
    if " replace:: " in source:
        use, defined = _RST_USE, dict(_RST_DEFINITION.findall(source))
    elif source.startswith("---") and "{{" in source:
        use, defined = _JINJA_USE, _front_matter_values(source)
    else:
        return source
    return use.sub(lambda name: defined.get(name[1], name[0]), source)


def _front_matter_values(source: str) -> dict[str, str]:
    """Give the values that a page's front matter defines.

    MkDocs' macros read the top level, and MyST reads `myst.substitutions`.
    """
    top = front_matter_of(source)
    values = {**top, **_mapping(_mapping(top.get("myst")).get("substitutions"))}
    return {
        name: " ".join(str(value)[:_LONGEST_VALUE].split())
        for name, value in values.items()
        if isinstance(value, str | int | float)
    }


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}
