"""From a rendered sentence back to the file and line that hold it."""

from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

from draft_stability.files import FileError, read_text
from draft_stability.sections.markup import is_rst, plain, scan
from draft_stability.sections.model import Page, Section
from draft_stability.sections.prose import Sentence
from draft_stability.sections.words import words_of

# Enough of a sentence's opening to tell it from its neighbours, then less if markup got between.
_OPENINGS = (12, 6, 3)


class _SourceWords:
    def __init__(self, path: Path) -> None:
        self.words: list[str] = []
        self.lines: list[int] = []
        self.positions: dict[str, list[int]] = defaultdict(list)
        try:
            source = read_text(path)
        except FileError:  # a page that a plugin generated
            return
        for block in scan(source, is_rst(path.name)):
            for offset, line in enumerate(plain(block.text).split("\n")):
                for word in words_of(line):
                    self.positions[word].append(len(self.words))
                    self.words.append(word)
                    self.lines.append(block.line + offset)

    def line_of(self, words: list[str], first_line: int) -> int | None:
        starts = self.positions[words[0]]
        earliest = bisect_left(starts, bisect_left(self.lines, first_line))
        for index in range(earliest, len(starts)):
            if self.words[starts[index] : starts[index] + len(words)] == words:
                return self.lines[starts[index]]
        return None


class Locator:
    """Reads each source file once, and only when something in it is reported."""

    def __init__(self) -> None:
        self._files: dict[Path, _SourceWords] = {}

    def find(self, page: Page, section: Section, sentence: Sentence) -> tuple[Path, int]:
        block = sentence.block
        places = [(block.path, block.line)] if block.path else [(section.path, section.line)]
        if not block.path:
            places += [(path, 1) for path in (*page.includes, page.path)]
        for length in _OPENINGS:
            for path, first_line in places:
                if path not in self._files:
                    self._files[path] = _SourceWords(path)
                if line := self._files[path].line_of(list(sentence.words[:length]), first_line):
                    return path, line
        return places[0][0], places[0][1] or 1
