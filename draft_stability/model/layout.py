"""How blocks stand on a page: in lists, tables, tabs and boxes. Every host writes it alike."""

from collections.abc import Iterable
from typing import NamedTuple

BOX, TAB, DEFINITION, IMAGE = "!!! ", "Tab: ", ": ", "Image: "
# A span is a number that an author typed.
_WIDEST_SPAN = 50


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
