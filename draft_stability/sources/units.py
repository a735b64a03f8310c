"""Where a file's units are: by Python's own parser, or by Pygments and indentation.

The lexer tells code from comments and strings. Indentation then shows where each block ends,
which holds for formatted code in nearly every language and needs no grammar for any.
"""

import ast
import re
import warnings
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from draft_stability.sources.languages import is_comment, lexer_for, without_comments
from draft_stability.util.errors import MAX_NESTING

LONGEST_UNIT = 6000
"""A definition with more characters comes in parts, or it would crowd all else out of a prompt."""
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# A line that belongs to the block above it, although it is not indented further.
_CONTINUES_BLOCK = re.compile(
    r"[)\]}{]|-\s|(?:end(?:if|foreach|while|function|macro)?|fi|done|esac|else|elseif|elif|elsif"
    r"|then|do|where|rescue|ensure|catch|except|finally)\b(?!\s*=|:\s*\S)"
)
# A decorator, attribute or modifier on a line of its own, above a block's head.
_PRECEDES_HEAD = re.compile(
    r"@(?!end)|#\[|///|template\b|(?:public|private|protected):$|(?:static|extern)\b[\w\s*]*$"
)
_IMPORT = re.compile(r"(?:import|from|use|using|require|package|#\s*include)\b(?!\s*[=:])")
# The head of a class or the like, whose members are units of their own.
_CONTAINER = re.compile(
    r"(?:[\w()]+\s+)*?(?:class|interface|trait|impl|module|mod|namespace|object)\b(?:<.*?>)?"
    r"\s+(?!\s)(?:.*\sfor\s+)?(?:\w+::)*(\w+)"
)
# Ways to find the name in a block's head. The first that fits counts.
_NAME_PATTERNS = (
    # CMake.
    re.compile(r"^(?:function|macro|set|option)\s*\(\s*([\w-]+)", re.IGNORECASE),
    # A Go method, with its receiver's type.
    re.compile(r"^func\s*\((?:\w+\s+)?\*?(\w+)[^)]*\)\s*(\w+)"),
    # A keyword before the name.
    re.compile(
        r"^(?:[\w()]+\s+)*?(?:fn|func|function|def|class|struct|enum|type|#\s*define)[\s*]+"
        r"(?:self\.)?(\w+)\b(?![\s*]+\w+\s*[(=])"
    ),
    # A table's header.
    re.compile(r"^\[+([\w.-]+)"),
    # Any name before `(`, `=`, `;` or `:`.
    re.compile(
        r"(?<![\w-])(?:(\w+)::)?([A-Za-z_][\w-]*)[\"'?]?(?:<[^()]*>|\[\w*\])?\s*(?:[(=;]|:(?!:))"
    ),
)
_NOT_NAMES = frozenset({"if", "for", "foreach", "while", "switch", "const", "var", "return"})
_TABLE_SUFFIXES = (".toml", ".ini", ".cfg")
_HEADER_CHARACTERS = 300


class Span(NamedTuple):
    """A named stretch of lines, which count from 1. `end` is the last one."""

    start: int
    end: int
    name: str
    openers: Sequence[int] = ()
    """The line that opens each class around it."""


def in_parts(span: Span, code: Sequence[str], breaks: Container[int]) -> Iterator[Span]:
    """Cut a long span, if possible before one of the lines in `breaks`.

    `code` is the file's lines with comments blanked, so that a comment moves no cut.
    """
    sizes = [len(line.strip()) for line in code[span.start - 1 : span.end]]
    start, size = span.start, 0
    if sum(sizes) > LONGEST_UNIT:
        for number, more in enumerate(sizes, span.start):
            limit = LONGEST_UNIT // 3 if number in breaks else LONGEST_UNIT
            if more and size > limit:
                yield span._replace(start=start, end=number - 1)
                start, size = number, 0
            size += more
    yield span._replace(start=start)


def paragraph_spans(lines: Sequence[str]) -> list[Span]:
    """Cut a text that is not code at its blank lines."""
    spans: list[Span] = []
    for filled, group in groupby(range(len(lines)), lambda at: bool(lines[at].strip())):
        if filled:
            run = list(group)
            paragraph = Span(run[0] + 1, run[-1] + 1, label_of(lines[run[0]]))
            spans += in_parts(paragraph, lines, range(len(lines)))
    return spans


def label_of(line: str) -> str:
    """Make a label from the first words of a stretch that defines no name."""
    # A label is stored and printed, so it ends before any value, which could be a secret.
    opening = re.split(r"""[=:"'`>]|[\w+/-]{20}|\b[A-Za-z]+\d""", line[:200].strip())[0]
    return f"({' '.join(opening.split()[:5])[:60]})"


def indent_of(line: str) -> int:
    """Count the white space that starts a line."""
    return len(line) - len(line.lstrip())


def with_comments(spans: Sequence[Span], lines: Sequence[str]) -> list[Span]:
    """Stretch spans over the comments between them, and take blank lines off their ends."""
    if not spans:
        spans = [Span(1, len(lines), "(comments)")]
    stretched, start = [], 1
    for span, following in zip(spans, [*spans[1:], None], strict=True):
        end = len(lines)
        if following:
            # A comment belongs to what follows it, unless it is indented further.
            depth = indent_of(lines[following.start - 1])
            end = span.end
            while end + 1 < following.start and indent_of(lines[end]) > depth:
                end += 1
        if filled := [number for number in range(start, end + 1) if lines[number - 1].strip()]:
            stretched.append(span._replace(start=filled[0], end=filled[-1]))
        start = end + 1
    return stretched


def python_spans(lines: Sequence[str]) -> list[Span] | None:
    """Find a module's units, or None if this version of Python cannot parse it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse("\n".join(lines))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    spans: list[Span] = []
    for span in _statement_spans(module.body, "", (), lines):
        previous = spans[-1] if spans else Span(0, 0, "")
        # Overloads, a property's setter and statements that share a line make one unit.
        if span.name == previous.name or span.start <= previous.end:
            spans[-1] = previous._replace(end=max(span.end, previous.end))
        else:
            spans.append(span)
    if all(sum(map(len, lines[span.start - 1 : span.end])) <= LONGEST_UNIT for span in spans):
        return spans
    code = (without_comments("module.py", "\n".join(lines)) or "").split("\n")
    breaks = {_first_line(node) for node in ast.walk(module) if isinstance(node, ast.stmt)}
    return [part for span in spans for part in in_parts(span, code, breaks)]


def _statement_spans(
    body: Sequence[ast.stmt], owner: str, openers: tuple[int, ...], lines: Sequence[str]
) -> Iterator[Span]:
    name = owner or "(docstring)"
    for node in body:
        start, end = _first_line(node), node.end_lineno or node.lineno
        # A bare string documents what stands above it.
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            name = ".".join(filter(None, (owner, _name_of(node)))) or "(statements)"
        if isinstance(node, ast.ClassDef):
            header_end = max(node.lineno, _first_line(node.body[0]) - 1)
            while lines[header_end - 1].strip()[:1] in ("", "#"):
                header_end -= 1
            yield Span(start, header_end, name, openers)
            yield from _statement_spans(node.body, name, (*openers, node.lineno), lines)
        else:
            yield Span(start, end, name, openers)


def _name_of(node: ast.AST) -> str:
    """Give the name that a statement defines. For `if` and `try`, it is the first inside."""
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return node.name
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return "(imports)"
    if isinstance(node, (ast.If, ast.Try)):
        return next(filter(None, map(_name_of, node.body)), "")
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            return child.id
        if isinstance(child, ast.Attribute) and isinstance(child.ctx, ast.Store):
            return ".".join(filter(None, (getattr(child.value, "id", ""), child.attr)))
    return ""


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


class _Line(NamedTuple):
    number: int
    indent: int
    code: str
    """The line without comments or surrounding space."""
    in_string: bool


def block_spans(path: str, lines: Sequence[str]) -> list[Span]:
    """Find the units of a file that has a lexer."""
    code, in_string = _lexed(path, lines)
    filled = [
        _Line(number, indent_of(lines[number - 1]), text.strip(), number in in_string)
        for number, text in enumerate(code[: len(lines)], 1)
        if text.strip()
    ]
    spans: list[Span] = []
    found = _tables(filled) if path.endswith(_TABLE_SUFFIXES) else _spans(filled, "", ())
    for span in found:
        if spans and spans[-1].name == span.name:
            spans[-1] = spans[-1]._replace(end=span.end)
        else:
            spans.append(span)
    breaks = {line.number for line in filled if not line.in_string}
    return [part for span in spans for part in in_parts(span, code, breaks)]


def _lexed(path: str, lines: Sequence[str]) -> tuple[list[str], set[int]]:
    """Give the lines without comments, and the numbers of those that start inside a string."""
    pieces, number, was_string = [], 1, False
    in_string: set[int] = set()
    for token, value in lexer_for(path).get_tokens("\n".join(lines)):
        ends = value.count("\n")
        is_string = token[:2] == ("Literal", "String")
        if is_string:
            in_string.update(range(number + 1, number + 1 + value[:-1].count("\n")))
            if was_string:
                in_string.add(number)
        if value:
            was_string = is_string and value.endswith("\n") and token[2:] != ("Doc",)
        pieces.append("\n" * ends if is_comment(token) else value)
        number += ends
    return "".join(pieces).split("\n"), in_string


def _tables(lines: Sequence[_Line]) -> Iterator[Span]:
    """Give each line of a TOML or INI file as a span that is named after its table."""
    name = "(top)"
    for line in lines:
        if line.code.startswith("[") and not line.indent and not line.in_string:
            name = line.code.strip("[]")
        yield Span(line.number, line.number, name)


def _spans(lines: Sequence[_Line], owner: str, openers: tuple[int, ...]) -> Iterator[Span]:
    """Give a span for each block, or for each member of a container or an overlong block."""
    for block in _blocks(lines):
        head = next((line for line in block if not _PRECEDES_HEAD.match(line.code)), block[0])
        header = head.code[:_HEADER_CHARACTERS]
        container = _CONTAINER.match(header)
        own = container[1] if container else _name_in(header)
        name = f"{owner}.{own}" if owner else own
        inner = [
            at
            for at, line in enumerate(block)
            if line.number > head.number and line.indent > head.indent
        ]
        too_long = sum(len(line.code) for line in block) > LONGEST_UNIT
        if inner and (container or too_long) and len(openers) < MAX_NESTING:
            yield Span(block[0].number, block[inner[0] - 1].number, name, openers)
            yield from _spans(block[inner[0] : inner[-1] + 1], name, (*openers, head.number))
            # The closing line stands alone, so that adding a last member changes no other.
            if inner[-1] + 1 < len(block):
                yield Span(block[inner[-1] + 1].number, block[-1].number, f"{name} (end)", openers)
        else:
            yield Span(block[0].number, block[-1].number, name, openers)


def _blocks(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    """Group lines into statements, each with all that is indented below it."""
    block: list[_Line] = []
    depth, has_head = 0, False
    for line in lines:
        # Directives and labels stand at the margin, however deep the code around them is.
        at_margin = line.code.startswith("#") or re.fullmatch(r"\w+:", line.code)
        is_open = bool(block) and _is_open(block)
        inside = line.indent > depth or line.in_string or (at_margin and is_open)
        if has_head and not inside and not _CONTINUES_BLOCK.match(line.code):
            yield block
            block, has_head = [], False
        if not has_head:
            depth, has_head = line.indent, not _PRECEDES_HEAD.match(line.code)
        block.append(line)
    if block:
        yield block


def _is_open(block: Sequence[_Line]) -> bool:
    """Say whether a block in braces has begun and not yet come back to its own indentation."""
    has_brace = any(line.code.endswith("{") for line in block[:4])
    last = block[-1]
    return has_brace and not (last.code.startswith("}") and last.indent <= block[0].indent)


def _name_in(header: str) -> str:
    if _IMPORT.match(header):
        return "(imports)"
    for pattern in _NAME_PATTERNS:
        if (found := pattern.search(header)) and found[found.lastindex or 0] not in _NOT_NAMES:
            return ".".join(filter(None, found.groups()))
    return label_of(header)
