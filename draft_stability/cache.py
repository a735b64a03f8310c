"""Untracked results that can be made again. A damaged entry is a missing entry."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from draft_stability.files import FileError, digest, read_text, write_text


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def prepare(self) -> Path:
        write_text(self.folder / ".gitignore", "# Made by draft-stability. Safe to delete.\n*\n")
        return self.folder

    def get(self, name: str, key: str) -> Any:
        """What was put under this name with this very key, or None."""
        try:
            seal, _, payload = read_text(self.folder / name).partition("\n")
        except FileError:
            return None
        return json.loads(payload) if seal == digest(key, payload) else None

    def put(self, name: str, key: str, value: Any) -> None:
        payload = json.dumps(value, separators=(",", ":"))
        write_text(self.prepare() / name, f"{digest(key, payload)}\n{payload}")

    def get_derived(self, name: str, key: str) -> Any:
        """For what our own code works out, and another release may work out differently."""
        return self.get(name, _code_digest() + key)

    def put_derived(self, name: str, key: str, value: Any) -> None:
        with suppress(FileError):  # a read-only checkout still builds
            self.put(name, _code_digest() + key, value)


@cache
def _code_digest() -> str:
    """The version will not do: installs from git share one."""
    files = sorted(Path(__file__).parent.rglob("*"))
    return digest(*(read_text(path) for path in files if path.suffix in (".py", ".json")))
