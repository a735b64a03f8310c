"""Reading Markdown's paragraphs and headings, with their line numbers, without a host.

This reads drafts, which no host renders, and finds the source line of a rendered heading.
"""

import re
from typing import NamedTuple

from draft_stability.text.inline import LIST_MARK, plain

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
    return _Scanner(source.split("\n")).run()


class _Scanner:
    """Reads lines in order, and gathers them into blocks."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.at = 0
        """The index of the next line, which is also the number of the line being read."""
        self.blocks: list[SourceBlock] = []
        self.paragraph: list[str] = []
        self.paragraph_line = 0
        self.in_container = False
        """Whether an indented line is the content of a list or container, and so is not code."""
        self.never_closed: set[str] = set()

    def run(self) -> list[SourceBlock]:
        while self.at < len(self.lines):
            raw = self.lines[self.at]
            self.at += 1
            if raw[:1].isalpha():
                self.in_container = False
                self._extend_paragraph(raw.rstrip())
            elif not (line := raw.lstrip(" \t>").rstrip()):
                self._end_paragraph()
            elif self.paragraph or self.in_container or not raw.startswith(("    ", "\t")):
                self._read_line(line)
        self._end_paragraph()
        return self.blocks

    def _read_line(self, line: str) -> None:
        if marker := _LIST_MARKER.match(line):
            self._end_paragraph()
            self.in_container = True
            line = line[marker.end() :]
        if fence := _FENCE.match(line):
            self._end_paragraph()
            self._skip_to(fence[0])
        elif line.startswith("<!--") and "-->" not in line:
            self._end_paragraph()
            self._skip_to("-->")
        elif heading := _ATX_HEADING.match(line):
            self._add_block(heading[2].rstrip("#"), heading=True)
        elif _HTML_HEADING.match(line):
            self._add_block(line, heading=True)
        elif _CONTAINER.match(line):
            self.in_container = True
            title = line.partition('"')[2] or line.partition("|")[2]
            self._add_block(title, heading=title.lstrip().startswith("#"))
        elif _RULE.fullmatch(line):
            self._end_paragraph(heading=len(self.paragraph) == 1 and line[0] in "=-")
        elif line.startswith(("|", "+-", "+=")):
            self._add_block(line)
        else:
            self.in_container |= line.startswith("<div")
            self._extend_paragraph(line)

    def _skip_to(self, closer: str) -> None:
        if (end := self._find_closer(closer)) is not None:
            self.at = end + 1

    def _find_closer(self, closer: str) -> int | None:
        # Remembering a failed search keeps a page of unclosed fences linear.
        if closer[0] not in self.never_closed:
            for index in range(self.at, len(self.lines)):
                line = self.lines[index]
                if closer in line and (closer == "-->" or not line.strip(f" \t\r>{closer[0]}")):
                    return index
            self.never_closed.add(closer[0])
        return None

    def _extend_paragraph(self, line: str) -> None:
        if not self.paragraph:
            self.paragraph_line = self.at
        self.paragraph.append(line)

    def _add_block(self, line: str, heading: bool = False) -> None:
        self._end_paragraph()
        if line:
            self.blocks.append(SourceBlock(self.at, line, heading))

    def _end_paragraph(self, heading: bool = False) -> None:
        if self.paragraph:
            self.blocks.append(SourceBlock(self.paragraph_line, "\n".join(self.paragraph), heading))
            self.paragraph = []
