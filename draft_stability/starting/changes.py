"""Changing a file that belongs to the user, and leaving the rest of it as it was saved."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from pathlib import Path

from draft_stability.util.files import read_text, shown, write_text

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Rewrite:
    """A file's text before and after, both without a BOM and with plain line ends."""

    path: Path
    before: str
    after: str

    @classmethod
    def to(cls, path: Path, text: str) -> "Rewrite":
        """Describe giving a file this text. The file need not exist."""
        after = text.removeprefix("\ufeff").replace("\r\n", "\n")
        return cls(path, text_or_nothing(path), after)

    @property
    def diff(self) -> str:
        """A unified diff."""
        name = shown(self.path)
        before, after = self.before.splitlines(), self.after.splitlines()
        return "\n".join(unified_diff(before, after, name, name, n=2, lineterm=""))

    def write(self) -> None:
        """Save the change, keeping the file's BOM, line ends and mode, and any link to it."""
        target = self.path.resolve()
        if not target.exists():
            write_text(target, self.after)
            return
        saved, mode = target.read_bytes(), target.stat().st_mode
        bom = "\ufeff" if saved.startswith(BOM_UTF8) else ""
        write_text(target, bom + _with_line_ends_of(saved.decode("utf-8-sig"), self.after))
        target.chmod(mode)


def text_or_nothing(path: Path) -> str:
    """Read a file that may not exist yet."""
    return read_text(path) if path.exists() else ""


def _with_line_ends_of(saved: str, text: str) -> str:
    """Give unchanged lines the ends that they had, and the others the file's usual end."""
    usual = "\r\n" if 2 * saved.count("\r\n") > saved.count("\n") else "\n"
    old, new = _LINE.findall(saved), _LINE.findall(text)
    plain = [re.sub(r"\r\n?", "\n", line) for line in old]
    lines = [line.replace("\n", usual) for line in new]
    for was, now, size in SequenceMatcher(None, plain, new, autojunk=False).get_matching_blocks():
        lines[now : now + size] = old[was : was + size]
    return "".join(lines)
