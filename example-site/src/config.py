"""Where Skiff reads files and where it sends them."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Config:
    folder: Path
    """The folder to watch. Subfolders are watched too."""
    endpoint: str
    """The address of the storage server."""


def from_environment() -> Config:
    """Read once at start. A missing variable stops the agent with an error that names it."""
    return Config(Path(os.environ["SKIFF_FOLDER"]), os.environ["SKIFF_ENDPOINT"])
