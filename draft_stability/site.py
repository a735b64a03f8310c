"""What a host hands to the core: where the project is, its options and its pages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from draft_stability.config.options import Options
from draft_stability.files import read_text
from draft_stability.sections.model import Page, Section

RECORD_FOLDER = ".stability"
CACHE_FOLDER = ".stability-cache"


def work_tree_of(folder: Path) -> Path | None:
    return next((at for at in (folder, *folder.parents) if (at / ".git").exists()), None)


@dataclass(frozen=True)
class Site:
    config_file: Path
    docs_dir: Path
    options: Options
    pages: Mapping[str, Page]

    @property
    def record_dir(self) -> Path:
        return self.docs_dir / RECORD_FOLDER

    @cached_property
    def root(self) -> Path:
        """The project: the git work tree or, outside git, the folder above the docs."""
        return work_tree_of(self.config_file.parent) or self.docs_dir.parent

    @property
    def cache_dir(self) -> Path:
        return self.root / CACHE_FOLDER

    def sections(self) -> Iterator[Section]:
        for page in self.pages.values():
            yield from page.sections

    def config_line(self, text: str) -> int:
        """The first line of the config file that holds this text."""
        lines = enumerate(read_text(self.config_file).split("\n"), 1)
        return next((number for number, line in lines if text in line), 1)

    def withholds(self, page_name: str) -> bool:
        """Whether the page is on disk but left out of this build: a draft, or another language."""
        return page_name not in self.pages and (self.docs_dir / page_name).is_file()
