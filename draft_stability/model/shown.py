"""A section as a reader sees it: what a model is shown, and where a model's quote stands in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from draft_stability.model.page import Block, BlockKind, Section
from draft_stability.text.inline import plain
from draft_stability.text.quotes import statement_key
from draft_stability.text.sentences import split_sentences
from draft_stability.util.files import digest

_ELISION = re.compile(r"\[?(?:\.\.\.|…)\]?")


class Unit(NamedTuple):
    """A heading, a sentence, a table's row or a line of code."""

    text: str
    block: Block
    key: str
    """Its words and signs, whatever their markup, wrapping and letter case."""


class Quote(NamedTuple):
    """Where some words stand in a section."""

    text: str
    units: tuple[Unit, ...]

    @property
    def context(self) -> str:
        """A digest of the whole units that hold the words, since a "not" nearby changes them."""
        return digest(*(unit.key for unit in self.units))


def _key(text: str) -> str:
    return statement_key(text).lower().strip()


class ShownText:
    """One section's heading and body."""

    def __init__(self, section: Section) -> None:
        self.section = section

    @cached_property
    def units(self) -> list[Unit]:
        """Its units, in order."""
        section = self.section
        heading = Block(section.title, path=section.path, line=section.line)
        return [
            Unit(text.strip(), block, key)
            for block in (heading, *section.blocks)
            for text in _pieces(block)
            if (key := _key(text))
        ]

    @cached_property
    def digest(self) -> str:
        """A name for all that its body says."""
        return digest(*(_key(block.text) for block in self.section.blocks))

    def passages(self, size: int) -> list[str]:
        """Give the body in parts of about `size` characters. Each repeats its table's header."""
        parts: list[list[str]] = [[]]
        header = ""
        for block in self.section.blocks:
            text = f"```\n{block.text}\n```" if block.code else block.text
            if block.kind is not BlockKind.ROW:
                header = text if block.kind is BlockKind.HEADER else ""
            if parts[-1] and sum(map(len, parts[-1])) + len(text) > size:
                parts.append([header] if header and block.kind is BlockKind.ROW else [])
            parts[-1].append(text)
        return ["\n\n".join(part) for part in parts]

    def find(self, words: str) -> Quote | None:
        """Find a quote, which may have the source's markup or none, and leave out a middle."""
        return next(self.quotes(words), None)

    def quotes(self, words: str) -> Iterator[Quote]:
        """Find each place where a quote stands."""
        text = " ".join(words.split())
        for pieces in ([text], [plain(text)], _ELISION.split(text)):
            keys = [f" {key} " for key in map(_key, pieces) if key]
            places = list(self._places(keys)) if keys else []
            if places:
                yield from (Quote(text, units) for units in places)
                return

    def _places(self, keys: list[str]) -> Iterator[tuple[Unit, ...]]:
        whole, starts = self._joined
        first = whole.find(keys[0])
        while first >= 0:
            held: list[int] = []
            at = first
            for key in keys:
                if (at := whole.find(key, at)) < 0:
                    return
                end = at + len(key) - 1
                held += range(bisect_right(starts, at) - 1, bisect_right(starts, end - 1))
                at = end
            yield tuple(self.units[index] for index in dict.fromkeys(held))
            first = whole.find(keys[0], first + 1)

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        """All keys in one text, and the space at which each starts."""
        keys = [f" {unit.key}" for unit in self.units]
        return "".join(keys) + " ", [0, *accumulate(map(len, keys))][:-1]


def _pieces(block: Block) -> list[str]:
    if block.code:
        return block.text.split("\n")
    is_row = block.kind in (BlockKind.ROW, BlockKind.HEADER)
    return [block.text] if is_row else split_sentences(block.text)
