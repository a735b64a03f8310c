"""A file as its definitions, and those that a section names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from draft_stability.model.page import Section
from draft_stability.sources.languages import is_python, lexer_for, without_comments
from draft_stability.sources.reader import AllowedFiles
from draft_stability.sources.units import (
    Span,
    block_spans,
    paragraph_spans,
    python_spans,
    with_comments,
)
from draft_stability.util.files import digest

_INLINE_CODE = re.compile(r"(?<!`)`+([^`]+)`+")
_DOTTED = r"([A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)"
_INLINE_NAME = re.compile(rf"[~@.]?{_DOTTED}(\(.*\))?")
_EXAMPLE_NAME = re.compile(rf"(?<![\w.-])(?<!def ){_DOTTED}(\()?")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]")


class Excerpt(NamedTuple):
    """One unit of a file."""

    path: str
    """From the project's root, with forward slashes."""
    start: int
    end: int
    """Lines count from 1, and `end` is the last one."""
    name: str
    """A qualified name or a label, which is unique in the file and survives moved lines."""
    text: str
    within: tuple[tuple[int, str], ...] = ()
    """The number and text of the line that opens each class around it."""

    @property
    def digest(self) -> str:
        """A name for what it says, whatever its place, comments, blank lines and line endings."""
        code = without_comments(self.path, "\n".join(lines_of(self.text)))
        if code is None:
            return digest(*self.text.split())
        return digest(*(line.rstrip() for line in code.split("\n") if line.strip()))


def lines_of(text: str) -> list[str]:
    """Cut a text into lines as editors count them, so not at a form feed."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def spans_in(path: str, text: str) -> list[Span]:
    """Find where a file's units are."""
    lines = lines_of(text)
    spans = python_spans(lines) if is_python(path) else None
    if spans is None:
        spans = block_spans(path, lines) if lexer_for(path) else paragraph_spans(lines)
    return with_comments(spans, lines)


def definitions_in(path: str, text: str) -> list[Excerpt]:
    """Cut a file into units that do not overlap and that hold all of its text, in line order."""
    lines = lines_of(text)
    seen: Counter[str] = Counter()
    excerpts: list[Excerpt] = []
    for start, end, name, openers in spans_in(path, text):
        seen[name] += 1
        excerpts.append(
            Excerpt(
                path,
                start,
                end,
                name if seen[name] == 1 else f"{name} ({seen[name]})",
                "\n".join(lines[start - 1 : end]),
                tuple((number, lines[number - 1]) for number in openers),
            )
        )
    return excerpts


class Name(NamedTuple):
    """A name as a section writes it, such as `Store.upload`."""

    parts: tuple[str, ...]
    is_call: bool
    is_inline: bool

    def is_qualified_as(self, unit: Excerpt) -> bool:
        """Say whether it comes with a definition's class, or with its module or package."""
        owners = parts_of(unit)[-2:-1] or _WORD.findall(unit.path)[:-1]
        return len(self.parts) > 1 and self.parts[-2] in owners

    def is_clear_for(self, unit: Excerpt) -> bool:
        """Say whether it means a definition even without that. A plain word may be any value."""
        word, is_bare = self.parts[-1], len(self.parts) == 1
        is_distinct = bool(_COMPOUND.search(word))
        if self.is_inline:
            return self.is_call or (is_bare and (is_distinct or word.istitle()))
        # Most methods that an example calls only set its scene.
        return self.is_call and is_bare and is_distinct and len(parts_of(unit)) == 1


def parts_of(unit: Excerpt) -> list[str]:
    """Give the parts of a definition's qualified name. All pieces of a long one share them."""
    return unit.name.partition(" (")[0].split(".")


def names_in(section: Section) -> list[Name]:
    """List the names in a section's inline code and examples."""
    found: list[tuple[re.Match[str] | None, bool]] = []
    # A docstring that the page shows changes with its code.
    blocks = [block for block in section.blocks if not (block.path and is_python(block.path.name))]
    for text in (section.title, *(block.text for block in blocks if not block.code)):
        found += ((_INLINE_NAME.fullmatch(code), True) for code in _INLINE_CODE.findall(text))
    for example in (block.text for block in blocks if block.code):
        found += ((match, False) for match in _EXAMPLE_NAME.finditer(example))
    names = (
        Name(tuple(re.split(r"\.|::", match[1])), bool(match[2]), is_inline)
        for match, is_inline in found
        if match
    )
    return list(dict.fromkeys(names))


class Definitions:
    """The definitions that have one of some words for their own name."""

    def __init__(self, units: Iterable[Excerpt]) -> None:
        self._by_word: dict[str, list[Excerpt]] = defaultdict(list)
        for unit in units:
            self._by_word[parts_of(unit)[-1]].append(unit)

    def meant_by(self, name: Name) -> list[Excerpt]:
        """Give the pieces of the one definition that a name means, or none if several fit."""
        alike = self._by_word.get(name.parts[-1], [])
        qualified = list(filter(name.is_qualified_as, alike))
        if len({(unit.path, *parts_of(unit)) for unit in qualified or alike}) != 1:
            return []
        return qualified or list(filter(name.is_clear_for, alike))


def files_mentioning(words: set[str], files: AllowedFiles) -> Iterator[str]:
    """Give the files that hold any of some words, in one pass however many those are."""
    for path in files if words else ():
        if not words.isdisjoint(_WORD.findall(files.unmasked(path))):
            yield path


def named_definitions(section: Section, files: AllowedFiles) -> tuple[list[Excerpt], list[str]]:
    """Give the definitions that a section names, masked, and the inline names that mean none."""
    names = names_in(section)
    paths = files_mentioning({name.parts[-1] for name in names}, files)
    known = Definitions(unit for path in paths for unit in definitions_in(path, files[path]))
    meant = {name: known.meant_by(name) for name in names}
    found = dict.fromkeys(unit for units in meant.values() for unit in units)
    unresolved = (".".join(name.parts) for name in names if name.is_inline and not meant[name])
    return list(found), list(dict.fromkeys(unresolved))
