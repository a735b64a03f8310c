"""Reading Markdown's paragraphs and headings, with their line numbers, without a host.

This reads drafts, which no host renders, and finds the source line of a rendered heading.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from draft_stability.text.inline import LIST_MARK, plain
from draft_stability.util.documents import DocumentError, parse_yaml

# Definitions and footnotes open as list items do, and an item may have a checkbox.
_LIST_MARKER = re.compile(rf"(?:{LIST_MARK}|:|\[\^[^\]\s]{{1,40}}\]:)\s+(?:\[[ xX]\]\s+)?")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_ATX_HEADING = re.compile(r"(?:\[![\w -]{1,40}\][+-]? *)?(#{1,6})(.*)")
_HTML_HEADING = re.compile(r"<h([1-6])\b", re.IGNORECASE)
_RULE = re.compile(r"([-=~^\"'`#*+_.:])\1*")
# The head of an admonition, a tab or another block that holds more Markdown.
_CONTAINER = re.compile(r"(?:!!!|\?\?\?\+?|===[+!]?|/{3,}|:{3,})(?=[\s{]|$)")
FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?P<yaml>(?=[\w\"'#]).*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL
)


class SourceBlock(NamedTuple):
    """A heading or paragraph of a source file."""

    line: int
    text: str
    """As written, one source line to a line, without list and quote markers."""
    heading: bool = False


def prose_of(markdown: str) -> str:
    """Give the text that readers would see of some Markdown, without its code blocks."""
    return plain("\n\n".join(block.text for block in scan(markdown)))


def is_rst(file_name: str) -> bool:
    """Say whether a file's text is read as reStructuredText."""
    return file_name.lower().endswith((".rst", ".rest", ".txt", ".py"))


def scan(source: str) -> list[SourceBlock]:
    """List headings and paragraphs in order. Code blocks and comments are left out."""
    if front := FRONT_MATTER.match(source):
        source = "\n" * front[0].count("\n") + source[front.end() :]
    lines = source.split("\n")
    blocks: list[SourceBlock] = []
    paragraph: list[str] = []
    # In a list or container, an indented line is content, and not code.
    in_container, skipped_to = False, 0
    never_closed: set[str] = set()

    def end_paragraph(heading: bool = False) -> None:
        if paragraph:
            blocks.append(SourceBlock(number - len(paragraph), "\n".join(paragraph), heading))
            paragraph.clear()

    for number, raw in enumerate([*lines, ""], 1):
        line = raw.lstrip(" \t>").rstrip()
        is_code = raw.startswith(("    ", "\t")) and not (paragraph or in_container)
        if number <= skipped_to or is_code:
            continue
        if raw[:1].isalpha():
            in_container = False
            paragraph.append(line)
            continue
        if marker := _LIST_MARKER.match(line):
            end_paragraph()
            in_container, line = True, line[marker.end() :]
        if closer := _closer_of(line):
            end_paragraph()
            # Remembering a failed search keeps a page of unclosed fences linear.
            if closer[0] not in never_closed and not (skipped_to := _find(closer, lines, number)):
                never_closed.add(closer[0])
        elif block := _one_line_block(number, line):
            end_paragraph()
            in_container |= bool(_CONTAINER.match(line))
            if block.text:
                blocks.append(block)
        elif _RULE.fullmatch(line):
            end_paragraph(heading=len(paragraph) == 1 and line[0] in "=-")
        elif line or marker:
            in_container |= line.startswith("<div")
            paragraph.append(line)
        else:
            end_paragraph()
    return blocks


def _closer_of(line: str) -> str:
    """Give the marks that end the code block or comment which a line opens, if it opens one."""
    if fence := _FENCE.match(line):
        return fence[0]
    return "-->" if line.startswith("<!--") and "-->" not in line else ""


def _find(closer: str, lines: list[str], after: int) -> int:
    """Give the number of the next line that closes a code block or comment, or 0."""
    for index in range(after, len(lines)):
        line = lines[index]
        if closer in line and (closer == "-->" or not line.strip(f" \t\r>{closer[0]}")):
            return index + 1
    return 0


def _one_line_block(number: int, line: str) -> SourceBlock | None:
    """Read a heading, a container's title or a table's row."""
    if heading := _ATX_HEADING.match(line):
        return SourceBlock(number, heading[2].rstrip("#"), heading=True)
    if _HTML_HEADING.match(line):
        return SourceBlock(number, line, heading=True)
    if _CONTAINER.match(line):
        title = line.partition('"')[2] or line.partition("|")[2]
        return SourceBlock(number, title, heading=title.lstrip().startswith("#"))
    return SourceBlock(number, line) if line.startswith(("|", "+-", "+=")) else None


def front_matter_of(source: str) -> Mapping[Any, Any]:
    """Give the values in a page's front matter. Hosts show an invalid one as text."""
    if source.startswith("---") and (front := FRONT_MATTER.match(source.replace("\r\n", "\n"))):
        with suppress(DocumentError):
            data = parse_yaml(front["yaml"])
            return data if isinstance(data, dict) else {}
    return {}
