"""Where a site's files are."""

import os
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from draft_stability.util.cache import Cache
from draft_stability.util.files import read_text, work_tree_of
from draft_stability.util.project_files import ProjectFiles

RECORD_FOLDER = ".stability"
CACHE_FOLDER = ".stability-cache"


@dataclass(frozen=True)
class Paths:
    """A site's config file and docs folder, and the places that follow from them."""

    config_file: Path
    docs_dir: Path
    sub_sites: tuple[tuple[str, Path], ...] = ()
    """Each site that this one takes in: the prefix of its pages' names, and its docs folder."""

    def folder_of(self, page_name: str) -> tuple[str, Path]:
        """Give the prefix and docs folder of a page's sub-site, or else those of the site."""
        fits = (site for site in self.sub_sites if page_name.startswith(site[0]))
        return max(fits, default=("", self.docs_dir))

    def file_of(self, page_name: str) -> Path:
        """Give the file that a page has, or would have."""
        prefix, folder = self.folder_of(page_name)
        return folder / page_name.removeprefix(prefix)

    @property
    def record_dir(self) -> Path:
        """The folder that holds records, drafts and the baseline."""
        return self.docs_dir / RECORD_FOLDER

    @cached_property
    def root(self) -> Path:
        """The project: the git work tree or, outside git, the folder above the docs."""
        return work_tree_of(self.config_file.parent) or self.docs_dir.parent

    @cached_property
    def cache(self) -> Cache:
        """The project's cache."""
        return Cache(self.root / CACHE_FOLDER)

    @cached_property
    def files(self) -> ProjectFiles:
        """The project's own files."""
        return ProjectFiles(self.root)

    def name_of(self, path: Path) -> str:
        """Give a file's path from the project's root, as records and git hold it."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def config_line(self, text: str) -> int:
        """Find the first line of the config file that holds this text."""
        lines = enumerate(read_text(self.config_file).split("\n"), 1)
        return next((number for number, line in lines if text in line), 1)

    def is_left_out(self, page_name: str, built: Container[str]) -> bool:
        """Say whether a page is on disk but not in this build, as another language's may be."""
        return page_name not in built and self.file_of(page_name).is_file()
