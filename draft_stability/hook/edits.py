"""Working out what files would hold after a tool's edits, without writing to them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from draft_stability.util.errors import StabilityError
from draft_stability.util.files import read_text

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class EditFails(StabilityError):
    """The agent's own tool would reject this edit."""


def located(cwd: Path, name: str) -> Path:
    """Resolve a file's name as agents give it: relative, absolute, under `~` or as a URI."""
    if name.startswith("file://"):
        name = unquote(name.removeprefix("file://"))
    if os.name == "nt":
        name = re.sub(r"^/(?=[A-Za-z]:)", "", name)
    return (cwd / (Path.home() / name[2:] if name.startswith("~/") else name)).resolve()


def with_plain_newlines(text: str) -> str:
    """Give text with the line endings that `read_text` gives."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


class PendingFiles:
    """The files on disk, seen through the edits made so far."""

    def __init__(self, cwd: Path) -> None:
        self.cwd = cwd
        self.changes: dict[Path, str | None] = {}

    def exists(self, name: str) -> bool:
        """Whether there would be such a file by now."""
        path = located(self.cwd, name)
        return self.changes[path] is not None if path in self.changes else path.is_file()

    def read(self, name: str) -> str:
        """Give the text that a file would have by now."""
        if not self.exists(name):
            raise EditFails(f"{name} does not exist.")
        path = located(self.cwd, name)
        pending = self.changes.get(path)
        return read_text(path) if pending is None else pending

    def write(self, name: str, text: str) -> None:
        """Note a file's new text, as it would be read back."""
        self.changes[located(self.cwd, name)] = with_plain_newlines(text).removeprefix("\ufeff")

    def delete(self, name: str) -> None:
        """Note that a file would be gone."""
        if not self.exists(name):
            raise EditFails(f"{name} does not exist.")
        self.changes[located(self.cwd, name)] = None

    def replace(self, name: str, old: str, new: str, everywhere: bool = False) -> None:
        """Replace a passage, which must occur just once unless `everywhere` is set."""
        old, new = with_plain_newlines(old).removeprefix("\ufeff"), with_plain_newlines(new)
        if not old:
            if self.exists(name) and self.read(name).strip():
                raise EditFails(f"{name} exists already.")
            self.write(name, new)
            return
        text = self.read(name)
        # Tools take straight quotation marks for curly ones.
        start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
        found = old if old in text else text[start : start + len(old)]
        if start < 0 or (text.count(found) > 1 and not everywhere):
            raise EditFails(f"The passage is not in {name} exactly once.")
        self.write(name, text.replace(found, new))
