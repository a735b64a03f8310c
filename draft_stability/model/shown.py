"""A section as a reader sees it: what a model is shown, and where a model's quote stands in it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from draft_stability.model.page import Block, BlockKind, Section
from draft_stability.model.prose import Prose
from draft_stability.text.inline import LINKED_TITLE, plain, statement_key
from draft_stability.text.secrets import MASK
from draft_stability.text.sentences import split_sentences
from draft_stability.util.files import digest

BOX, TAB, DEFINITION, IMAGE = "!!! ", "Tab: ", ": ", "Image: "
# A span is a number that an author typed.
_WIDEST_SPAN = 50
# A model cannot copy a secret that it was not shown.
_ELISION = re.compile(rf"\[?(?:\.\.\.|…)\]?|{re.escape(MASK)}")
_LEAD = re.compile(rf"^(?:[-*+>] |\d+[.)] |#+ |{BOX}|{TAB}|{DEFINITION}|{IMAGE})+")
_BORDER = re.compile(r"(?<!\\)\|")
_LINK = f"[{LINKED_TITLE}]"


class Cell(NamedTuple):
    """A table's cell, and how many columns and rows it covers."""

    text: str
    columns: int = 1
    rows: int = 1


class Layout:
    """Follows a host through a page, and gives each block its `lead` and each row its borders."""

    def __init__(self) -> None:
        self.lead = ""
        """What stands before the next block."""
        self._lists: list[int | None] = []
        """The next number of each open list, or None for bullets."""
        self._tab_labels: list[list[str]] = []
        self._spans: dict[int, Cell] = {}
        """The cells that reach down into the next row, by column."""

    def take_lead(self) -> str:
        """Give what stands before the next block, once."""
        lead, self.lead = self.lead, ""
        return lead

    def open_list(self, first_number: int | None) -> None:
        """Start a list, of bullets if it has no number."""
        self._lists.append(first_number)

    def close_list(self) -> None:
        """End the innermost list."""
        del self._lists[-1:]

    def open_item(self) -> None:
        """Start an item of the innermost list."""
        number = self._lists[-1] if self._lists else None
        if number is not None:
            self._lists[-1] = number + 1
        self.lead += "" if self.lead.endswith(" ") else "  " * (len(self._lists) - 1)
        self.lead += "- " if number is None else f"{number}. "

    def open_tabs(self, labels: Iterable[str]) -> None:
        """Start tabs whose labels all come first, so that each can be put with its content."""
        self._tab_labels.append(list(labels)[::-1])

    def open_tab(self) -> None:
        """Start the content of the next of those tabs."""
        self._tab_labels = list(filter(None, self._tab_labels))
        if self._tab_labels:
            self.lead += f"{TAB}{self._tab_labels[-1].pop()}\n"

    def row(self, cells: Iterable[Cell]) -> str:
        """Write a row. A cell that covers several places stands in each."""
        places, column = dict(self._spans), 0
        for cell in cells:
            while column in places:
                column += 1
            places |= dict.fromkeys(range(column, column + min(cell.columns, _WIDEST_SPAN)), cell)
        self._spans = {
            at: cell._replace(rows=cell.rows - 1) for at, cell in places.items() if cell.rows > 1
        }
        texts = (places[at].text.replace("|", "\\|") for at in sorted(places))
        return "|" + "".join(f" {text} |" if text else " |" for text in texts)


class Unit(NamedTuple):
    """A heading, a sentence, a table's row or a line of code."""

    text: str
    block: Block
    key: str
    """Its words, signs and cells, whatever their markup, wrapping, case and links' titles."""
    position: int = 0
    """Its index among its section's units."""


class Quote(NamedTuple):
    """Where some words stand in a section."""

    text: str
    units: tuple[Unit, ...]

    @property
    def context(self) -> str:
        """A digest of the whole units that hold the words, since a "not" nearby changes them."""
        return digest(*(unit.key for unit in self.units))


class ShownText:
    """One section's heading and body."""

    def __init__(self, section: Section) -> None:
        self.section = section

    @cached_property
    def units(self) -> list[Unit]:
        """Its units, in order. The heading, if it has one, is the first."""
        section = self.section
        heading = Block(section.title, path=section.path, line=section.line)
        units: list[Unit] = []
        for block in (heading, *section.blocks):
            titles = iter(block.links)
            for piece in _pieces(block):
                if key := _key(piece):
                    key = _cells_key(piece) if is_row(block) else key
                    units.append(Unit(_titled(piece, titles).strip(), block, key, len(units)))
        return units

    @cached_property
    def digest(self) -> str:
        """A name for all that its body says."""
        return digest(
            *(
                _cells_key(_shown(block)) if is_row(block) else _key(block.text)
                for block in self.section.blocks
            )
        )

    def passages(self, size: int) -> list[str]:
        """Give the whole body, in parts of about `size` characters.

        A part that starts inside a table repeats its header.
        """
        parts, header, was_row = [""], "", False
        for block in filter(_shown, self.section.blocks):
            in_table = was_row and is_row(block)
            header, was_row = header if in_table else "", is_row(block)
            for text in _written(block, size):
                if len(parts[-1]) > len(header) and len(parts[-1]) + len(text) > size:
                    parts.append(header)
                is_close = in_table or block.lead.lstrip().startswith(("- ", DEFINITION))
                parts[-1] += (("\n" if is_close else "\n\n") if parts[-1] else "") + text
                if is_row(block) and not in_table and block.kind is not BlockKind.ROW:
                    header = text
        return parts

    def find(self, words: str) -> Quote | None:
        """Find the place that a quote fits best."""
        return next(self.quotes(words), None)

    def quotes(self, words: str) -> Iterator[Quote]:
        """Find each place where a quote stands: whole units first, and exact copies before others.

        It may have markup, a list's marker and cell borders or none, leave out a middle, and run
        over several sentences.
        """
        given = " ".join(words.split())
        bare = without_lead(given)
        for text in dict.fromkeys((given, bare)):
            forms = ([text], [plain(text)], _ELISION.split(text), split_sentences(plain(text)))
            places = next(filter(None, map(self._places, forms)), None) or self._relinked(text)
            if places:
                if len(places) > 1:
                    keys = _key(bare), _cells_key(bare)
                    places.sort(key=lambda units: _misfit(bare, keys, units))
                yield from (Quote(text if units[0].block.code else bare, units) for units in places)
                return

    def _places(self, pieces: list[str]) -> list[tuple[Unit, ...]]:
        """List the units that hold some pieces of text, in their order."""
        keys = [f" {key} " for key in map(_key, pieces) if key]
        whole, starts = self._joined
        places: dict[tuple[int, ...], None] = {}
        first = whole.find(keys[0]) if keys else -1
        while first >= 0:
            held: list[int] = []
            at = first
            for key in keys:
                if (at := whole.find(key, at)) < 0:
                    break
                end = at + len(key) - 1
                held += range(bisect_right(starts, at) - 1, bisect_right(starts, end - 1))
                at = end
            if at < 0:
                break
            places[tuple(dict.fromkeys(held))] = None
            first = whole.find(keys[0], first + 1)
        return [tuple(self.units[index] for index in held) for held in places]

    def _relinked(self, text: str) -> list[tuple[Unit, ...]]:
        """Find a unit that was quoted whole when its links had other titles."""
        key = f" {_key(text)} "
        linking = (unit for unit in self.units if unit.block.links)
        return [(unit,) for unit in linking if _fits_around_links(unit.key, key)]

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        """The words of all units in one text, and the space at which each starts."""
        keys = [
            f" {_key(unit.text) if unit.block.links or is_row(unit.block) else unit.key}"
            for unit in self.units
        ]
        return "".join(keys) + " ", [0, *accumulate(map(len, keys))][:-1]


def lines_of(section: Section) -> list[str]:
    """List a section's heading, sentences, rows and lines of code. Code keeps its indentation."""
    lines = [section.title]
    for block in section.blocks:
        titles = iter(block.links)
        for piece in _pieces(block):
            lines.append(piece.rstrip() if block.code else " ".join(_titled(piece, titles).split()))
    return list(filter(None, lines))


def line_at(prose: Prose, number: int, wording: str | None = None) -> str:
    """Give a sentence or its row as readers see it, or would see another wording of it."""
    block, sentence = prose.block_of(number), prose.sentence(number)
    text, titles = sentence.text, block.links
    if is_row(block):
        text = _shown(block)
    else:
        titles = titles[block.text.partition(text.strip())[0].count(_LINK) :]
    return " ".join(_titled(text if wording is None else wording, iter(titles)).split())


def is_row(block: Block) -> bool:
    """Say whether a block is shown as a whole row of a table."""
    return bool(block.shown) and not block.code


def without_lead(text: str) -> str:
    """Drop the list's marker or the label that a model copied with a statement."""
    return _LEAD.sub("", text)


def _key(text: str) -> str:
    return statement_key(text.replace("\\|", "|")).lower().strip()


def _cells_key(row: str) -> str:
    return " | ".join(map(_key, _BORDER.split(row.strip().removeprefix("|").removesuffix("|"))))


def _misfit(text: str, keys: tuple[str, str], units: tuple[Unit, ...]) -> tuple[bool, ...]:
    """Say how far a place is from being just what was quoted, for sorting."""
    there = " ".join(" ".join(unit.text for unit in units).split())
    return there != text, units[0].key not in keys, _key(there) != keys[0], len(units) > 1


def _fits_around_links(unit_key: str, key: str) -> bool:
    first, *others = (
        f" {piece.strip()} ".replace("  ", " ") for piece in unit_key.split(_key(_LINK))
    )
    if not others or not "".join([first, *others]).strip():
        return False
    at = len(first) if key.startswith(first) else -1
    for piece in others[:-1]:
        at = key.find(piece, at) if at >= 0 else -1
    return at >= 0 and key[at:].endswith(others[-1])


def _shown(block: Block) -> str:
    return block.text if block.shown is None else block.shown


def _titled(text: str, titles: Iterator[str]) -> str:
    first, *others = text.split(_LINK)
    return first + "".join(f"[{next(titles, 'link')}]{rest}" for rest in others)


def _pieces(block: Block) -> list[str]:
    if block.code:
        return _shown(block).strip("\n").split("\n")
    return [_shown(block)] if is_row(block) else split_sentences(_shown(block))


def _written(block: Block, size: int) -> Iterator[str]:
    """Write a block for a model. A long one is cut between its lines or sentences."""
    titles = iter(block.links)
    chunks: list[list[str]] = [[]]
    length = 0
    for piece in _pieces(block):
        if length and length + len(piece) > size:
            chunks.append([])
            length = 0
        chunks[-1].append(_titled(piece, titles))
        length += len(piece) + 1
    for chunk in chunks:
        if block.code:
            code = "\n".join(chunk)
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
            yield f"{block.lead}{fence}\n{code}\n{fence}"
        else:
            yield block.lead + "".join(chunk).strip()
