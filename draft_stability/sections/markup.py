"""The prose in Markdown or reStructuredText source, with its line numbers.

Hosts decide what a page's sections are. This light scan serves text that no host renders
(drafts and old revisions), and leads from rendered text back to a source line.
"""

import html
import re
from typing import NamedTuple

_CODE_DIRECTIVES = frozenset(
    "code code-block code-cell sourcecode literalinclude include math raw toctree doctest "  # noqa: SIM905
    "testcode testoutput graphviz mermaid highlight index image meta stability".split()
)
ADMONITIONS = frozenset(
    "admonition attention caution danger error hint important note rubric seealso tip "  # noqa: SIM905
    "warning".split()
)
_TITLED_DIRECTIVES = ADMONITIONS | {"table", "csv-table", "list-table", "topic", "sidebar"}
_LIST_MARKER = re.compile(r"(?:[-*+:]|\d{1,9}[.)]|#\.|\[\^[^\]\s]{1,40}\]:)\s+(?:\[[ xX]\]\s+)?")
_FENCE = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})\s*(?:\{([\w:-]+)\})?")
_ATX_HEADING = re.compile(r"(?:\[![\w -]{1,40}\][+-]? *)?(#{1,6})(.*)")
_HTML_HEADING = re.compile(r"<h([1-6])\b", re.IGNORECASE)
_RULE = re.compile(r"([-=~^\"'`#*+_.:])\1*")
_DIRECTIVE = re.compile(r"\.\.\s+([\w:-]+)::\s*(.*)")
_FIELD = re.compile(r":([^:`]{1,80}):(?:\s+|$)")
_SPACING_TAG = re.compile(r"</?(?:t[dhr]|li|p|br|div|d[dt])\b", re.IGNORECASE)
_CONTAINER = re.compile(r"(?:!!!|\?\?\?\+?|===[+!]?|/{3,}|:{3,})(?=[\s{]|$)")
_SILENT_LINE = re.compile(r"\*?\[[^\]]{1,200}\]:|-+8<-|:[\w-]{1,40}:(?:\s|$)|\([\w-]+\)=$")
FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#]).*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_INLINE = re.compile(
    # Looking at the first character spares trying each branch at every letter.
    r"(?=[`:{!<\[\]])(?:"
    r"(?P<code>``[^`]{1,500}``|`[^`]{1,500}`)(?P<link>__?)?"
    r"|(?P<role>:[a-z][\w:.-]{0,40}:|\{[a-z][\w:.-]{0,40}\})`(?P<label>[^`]{1,500})`"
    r"|!\[[^\[\]]{0,300}\]\([^()]{0,1000}\)"
    r"|\]\((?:[^()]|\([^()]{0,200}\)){0,1000}\)|\]\[[^\[\]]{0,200}\]|\[\^[^\[\]\s]{1,40}\]"
    r"|\[![A-Z]{3,10}\]|<!--[^<]{0,2000}?-->|</?[A-Za-z][\w-]*(?:\s[^<>]{0,1000})?/?>"
    r"|\{ ?[:#.][^{}]{0,200}\})"
)


class SourceBlock(NamedTuple):
    line: int
    text: str
    """As written, one source line to a line, without list and quote markers."""
    heading: bool = False


def plain(text: str) -> str:
    """Drop what readers do not see, such as link targets and tags, but keep every line break."""
    text = _INLINE.sub(_visible, text)
    return html.unescape(text) if "&" in text else text


def _visible(markup: re.Match[str]) -> str:
    if markup["code"] and not markup["link"]:
        return f"`{markup['code'].strip('`')}`"
    label = (markup["code"] or markup["label"] or "").strip("`")
    if _SPACING_TAG.match(markup[0]):
        label = " "
    if label.endswith(">"):
        label = label.rpartition("<")[0] or label
    return label + "\n" * (markup[0].count("\n") - label.count("\n"))


def prose_of(markdown: str) -> str:
    return plain("\n\n".join(block.text for block in scan(markdown)))


def is_rst(file_name: str) -> bool:
    return file_name.lower().endswith((".rst", ".rest", ".txt", ".py"))


def scan(source: str, rst: bool = False) -> list[SourceBlock]:
    """Headings and paragraphs in order. Code blocks and comments are left out."""
    if not rst and (front := FRONT_MATTER.match(source)):
        source = "\n" * front[0].count("\n") + source[front.end() :]
    return _Scanner(source.split("\n"), rst).run()


class _Scanner:
    def __init__(self, lines: list[str], rst: bool) -> None:
        self.lines = lines
        self.rst = rst
        self.at = 0
        self.blocks: list[SourceBlock] = []
        self.paragraph: list[str] = []
        self.start = 0
        self.indent = 0
        self.in_container = False
        self.last_option_line = -1
        self.never_closed: set[str] = set()

    def run(self) -> list[SourceBlock]:
        while self.at < len(self.lines):
            raw = self.lines[self.at]
            self.at += 1
            if raw[:1].isalpha():
                self.in_container = False
                self._add(raw.rstrip(), 0)
            elif line := raw.lstrip(" \t>").rstrip():
                self._take(line, _indent_of(raw))
            elif self.paragraph:
                literal_follows = self.rst and self.paragraph[-1].endswith("::")
                self._flush()
                if literal_follows:
                    self._skip_deeper_than(self.indent)
        self._flush()
        return self.blocks

    def _take(self, line: str, indent: int) -> None:
        if indent >= 4 and not (self.rst or self.paragraph or self.in_container):
            self._skip_deeper_than(3)
            return
        if marker := _LIST_MARKER.match(line):
            self._flush()
            self.in_container = True
            line, indent = line[marker.end() :], indent + marker.end()
        if self._take_rst(line, indent) if self.rst else self._take_markdown(line):
            return
        if _RULE.fullmatch(line) and line != "::":
            underlines = len(self.paragraph) == 1 and (self.rst or line[0] in "=-")
            self._flush(heading=underlines)
        elif _SILENT_LINE.match(line):
            self._flush()
        elif line.startswith(("|", "+-", "+=")):
            self._alone(line)
        else:
            self._add(line, indent)

    def _take_markdown(self, line: str) -> bool:
        if fence := _FENCE.match(line):
            self._flush()
            if fence[2] and fence[2] not in _CODE_DIRECTIVES:
                self._open_directive_fence(fence[1])
            else:
                self._skip_to(fence[1])
        elif line.startswith("<!--") and "-->" not in line:
            self._flush()
            self._skip_to("-->")
        elif heading := _ATX_HEADING.match(line):
            self._alone(heading[2].rstrip("#"), heading=True)
        elif _HTML_HEADING.match(line):
            self._alone(line, heading=True)
        elif _CONTAINER.match(line):
            self.in_container = True
            title = line.partition('"')[2] or line.partition("|")[2]
            self._alone(title, heading=title.lstrip().startswith("#"))
        else:
            return False
        return True

    def _take_rst(self, line: str, indent: int) -> bool:
        if field := _FIELD.match(line):
            self._take_field(field[1], line[field.end() :], indent)
            return True
        if line != ".." and not line.startswith(".. "):
            return False
        self._flush()
        self.last_option_line = self.at
        directive = _DIRECTIVE.match(line)
        if not directive or directive[1] in _CODE_DIRECTIVES:
            self._skip_deeper_than(indent)
        elif directive[1] in _TITLED_DIRECTIVES and directive[2]:
            self._add(directive[2], indent + 3)
        return True

    def _take_field(self, name: str, body: str, indent: int) -> None:
        """Straight after a directive a field is an option. Elsewhere readers see it."""
        if self.at == self.last_option_line + 1:
            self.last_option_line = self.at
            self._alone(body if name == "header" else "")
            return
        self._alone(name)
        if body:
            self._add(body, indent)

    def _open_directive_fence(self, fence: str) -> None:
        """A MyST directive holds prose. Blank its closing fence, lest that open a code block."""
        if (end := self._find(fence)) is not None:
            self.lines[end] = ""

    def _skip_to(self, closer: str) -> None:
        if (end := self._find(closer)) is not None:
            self.at = end + 1

    def _find(self, closer: str) -> int | None:
        # Remembering a failed search keeps a page of unclosed fences linear.
        if closer[0] not in self.never_closed:
            for index in range(self.at, len(self.lines)):
                line = self.lines[index]
                if closer in line and (closer == "-->" or not line.strip(f" \t\r>{closer[0]}")):
                    return index
            self.never_closed.add(closer[0])
        return None

    def _skip_deeper_than(self, indent: int) -> None:
        while self.at < len(self.lines):
            line = self.lines[self.at]
            if line.strip() and _indent_of(line) <= indent:
                return
            self.at += 1

    def _add(self, line: str, indent: int) -> None:
        if not self.paragraph:
            self.start, self.indent = self.at, indent
        self.paragraph.append(line)

    def _alone(self, line: str, heading: bool = False) -> None:
        self._flush()
        if line:
            self.blocks.append(SourceBlock(self.at, line, heading))

    def _flush(self, heading: bool = False) -> None:
        if self.paragraph:
            self.blocks.append(SourceBlock(self.start, "\n".join(self.paragraph), heading))
            self.paragraph = []


def _indent_of(line: str) -> int:
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip())
