"""Text on a page that comes from no file whose history can be read."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from draft_stability.evidence.git.repositories import WorkTree
from draft_stability.model.page import Block, BlockKind, Page
from draft_stability.text.files import prose_in
from draft_stability.text.inline import LINKED_TITLE, plain
from draft_stability.text.words import words_of
from draft_stability.util.files import text_if_readable
from draft_stability.util.git import git_fields

# Markup may join or part a word or two, as `**un**safe` does.
_MIN_UNKNOWN_WORDS = 3
# Hooks and themes add short labels to tabs, buttons and code blocks. Those state nothing.
_MIN_UNKNOWN_IN_A_LABEL = 7
# What is longer is doubted as a passage.
_MAX_WORDS_IN_A_VALUE = 6
_SENTENCE_END = re.compile(r"[.!?:;。！？](?:\W|$)")
_TAG = re.compile(r"</?[a-z][^<>]*>")
# Jinja's and MyST's, then reStructuredText's, whose bars hug the name as a table's seldom do.
_PLACEHOLDER = re.compile(
    r"\{\{([^{}\n]{1,200})\}\}|(?<![\w|])\|(\w(?:[\w .-]{0,80}\w)?)\|(?![^\W_]|\|)"
)
_STOCK_VALUE = re.compile(r"(?:\b|_)(?:version|release|today|date|project|site_name)\b")
_CODE = re.compile(r"`+[^`]*`+")
_FENCED_CODE = re.compile(r"```\w[^`]*```")
_MARKUP = re.compile(r"</?[a-z]+>|[*^~_\\]")
_FOOTNOTE = re.compile(r"^ *\[\^[^\]\n]{1,80}\]:", re.MULTILINE)
_TO_SPACES = bytes(code if chr(code).isalnum() or code > 127 else ord(" ") for code in range(256))


def traceable_files(repositories: Iterable[WorkTree]) -> set[Path]:
    """List the site's files that git tracks, or would if they were added."""
    found = set()
    for repository in repositories:
        names = set(git_fields(repository.folder, "ls-files", "-co", "--exclude-standard"))
        start = len(repository.folder.as_posix()) + 1
        found |= {path for path in repository.files if path.as_posix()[start:] in names}
    return found


def untraced_text(page: Page, traceable: Container[Path]) -> dict[str, str]:
    """Give, by section, the first block with words that the page's files do not put there."""
    files = _Files([_source(path) for path in page.files if path in traceable])
    has_history = page.files[0] in traceable
    found = {}
    for section in page.sections:
        for block in section.blocks:
            if block.code or block.kind is BlockKind.GENERATED:
                continue
            if files.lack(block, has_history):
                found[section.id] = block.text
                break
    return found


def rough_words(text: str, dropped: bytes = b"") -> list[bytes]:
    """Give a text's words, less some characters. It is rough, but quick enough for whole trees."""
    if not text.isascii():
        text = " ".join(words_of(text))
    return text.encode().lower().translate(_TO_SPACES, dropped).split()


class _Files:
    """The words of a page's files, and the lines in them that have a value filled in."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._text = "\n".join(sources)
        self._words = _words(LINKED_TITLE) | _words(self._text)
        self._lines: dict[bytes, list[_Line]] = defaultdict(list)
        """Each under its longest word."""
        for line in _lines_with_placeholders(self._text):
            self._lines[max(line.words, key=len, default=b"")].append(line)

    def lack(self, block: Block, has_history: bool) -> bool:
        """Say whether a block holds a passage, a number or a value that history cannot follow."""
        prose = _TAG.sub(" ", " ".join(block.text.split("`")[::2]))
        unknown = _words(prose) - self._words
        if self._lines and (values := self._values_in(_words(block.text))):
            # The same number elsewhere on the page, even in its definition, is not this one.
            value = min(values, key=len) & _words(prose)
            return bool(value - self._words or _numbers(value))
        if len(unknown) >= (_least_to_report(block, prose) if has_history else 1):
            return True
        return any(number not in self._joined_numbers for number in _numbers(unknown))

    def _values_in(self, shown: set[bytes]) -> list[set[bytes]]:
        """Give what has been filled in, for each line that a block's words may come from."""
        lines = (line for word in shown for line in self._lines.get(word, ()))
        return [
            set() if line.is_stock else shown - line.paragraph
            for line in lines
            if line.words <= shown and len(shown - line.paragraph) <= _MAX_WORDS_IN_A_VALUE
        ]

    @cached_property
    def _joined_numbers(self) -> set[bytes]:
        """The numbers that markup makes of the source's, as in `10<sup>3</sup>` or `[^note]`."""
        joined = _words(_MARKUP.sub("", self._text))
        notes = len(_FOOTNOTE.findall(self._text))
        return joined | {b"%d" % number for number in range(1, notes + 1)}


class _Line(NamedTuple):
    """A line of a source that holds a substitution or a macro."""

    words: set[bytes]
    paragraph: set[bytes]
    is_stock: bool
    """Whether it asks only for the site's name, version or date."""


def _lines_with_placeholders(source: str) -> Iterator[_Line]:
    if not _PLACEHOLDER.search(source):
        return
    for paragraph in _FENCED_CODE.sub("", source).split("\n\n"):
        words = _words(paragraph) | _words(plain(paragraph))
        for line in paragraph.split("\n"):
            if names := ["".join(groups) for groups in _PLACEHOLDER.findall(_CODE.sub("", line))]:
                is_stock = all(map(_STOCK_VALUE.search, names))
                yield _Line(_fixed_words(line) or _fixed_words(paragraph), words, is_stock)


def _fixed_words(source: str) -> set[bytes]:
    return _words(plain(_PLACEHOLDER.sub(" ", source)))


def _numbers(words: set[bytes]) -> set[bytes]:
    return {word for word in words if word[:1].isdigit()}


def _least_to_report(block: Block, prose: str) -> int:
    """Give how many unknown words it takes to doubt a block of a page that git tracks."""
    is_label = block.kind is not BlockKind.ROW and not _SENTENCE_END.search(prose)
    return _MIN_UNKNOWN_IN_A_LABEL if is_label else _MIN_UNKNOWN_WORDS


def _source(path: Path) -> str:
    source = text_if_readable(path)
    return prose_in(path.name, source) if path.suffix == ".ipynb" else source


def _words(text: str) -> set[bytes]:
    return set(rough_words(text))
