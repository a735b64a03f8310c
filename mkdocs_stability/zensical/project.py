"""A Zensical project as the core's `Site`."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from draft_stability.cache import Cache
from draft_stability.config.options import read_options
from draft_stability.documents import parse_yaml
from draft_stability.errors import StabilityError
from draft_stability.files import FileError, read_text
from draft_stability.hosts import NotEnabled, working_in
from draft_stability.records.comment import is_record_file
from draft_stability.sampling.sources import SourceLibrary
from draft_stability.sections.markup import FRONT_MATTER
from draft_stability.sections.model import Page
from draft_stability.site import Site
from mkdocs_stability.pages import include_folders, read_page

EXTENSION = "draft_stability"
_CONFIG_NAMES = ("zensical.toml", "mkdocs.yml", "mkdocs.yaml")


class Project:
    _latest: "Project | None" = None

    def __init__(self, config: Mapping[str, Any], config_file: Path | None = None) -> None:
        root = Path(config["root_dir"]).resolve()
        # Zensical does not say which file it read, only where.
        found = (root / name for name in _CONFIG_NAMES if (root / name).is_file())
        config_file = config_file or next(found, root / _CONFIG_NAMES[0])
        options = read_options(config["mdx_configs"].get(EXTENSION) or {}, config_file)
        self.config = config
        self.site = Site(config_file, (root / config["docs_dir"]).resolve(), options, {})
        self.library = SourceLibrary(self.site)
        self.collected: dict[str, Page] | None = None
        """Set while every page is being read, and none is to be marked."""
        macros = config["mdx_configs"].get("zensical.extensions.macros") or {}
        more = filter(None, [macros.get("include_dir")])
        self._folders = include_folders(
            self.site.docs_dir, config_file, config["mdx_configs"], *more
        )

    @classmethod
    def of(cls, config: Mapping[str, Any], config_file: Path | None = None) -> "Project":
        """The same for every page of a build, so that sources are read once."""
        if cls._latest is None or cls._latest.config is not config:
            cls._latest = cls(config, config_file)
        return cls._latest

    def read(self, name: str, source: str, markup: str) -> Page:
        path = self.site.docs_dir / name
        on_disk = read_text(path) if path.is_file() else source
        return read_page(name, path, on_disk, markup, self._folders, Cache(self.site.cache_dir))

    def url_of(self, name: str) -> str:
        folder, _, stem = f"/{name}".removesuffix(".md").rpartition("/")
        is_index = stem in ("index", "README")
        if self.config["use_directory_urls"]:
            return f"{folder}/{'' if is_index else f'{stem}/'}"[1:]
        return f"{folder}/{'index' if is_index else stem}.html"[1:]

    def whole_site(self) -> Site:
        from zensical.markdown.render import render

        docs_dir = self.site.docs_dir
        pages = self.collected = {}
        try:
            for path in sorted(docs_dir.rglob("*.md")):
                name = path.relative_to(docs_dir).as_posix()
                if "/." not in f"/{name}" and not is_record_file(path):
                    body, metadata = _split_front_matter(path)
                    render(body, name, self.url_of(name), metadata)
        finally:
            self.collected = None
        return replace(self.site, pages=pages)


def _split_front_matter(path: Path) -> tuple[str, str]:
    source = read_text(path)
    front = FRONT_MATTER.match(source)
    try:
        data = parse_yaml(front[0].rstrip()[3:-3]) if front else None
    except StabilityError as error:
        raise FileError(path, f"in the front matter, {error}") from None
    if front and isinstance(data, dict):
        return source[front.end() :], json.dumps(data, default=str)
    return source, "{}"


def load_site(config_file: Path) -> Site:
    """The command line's way in: Zensical's own config and renderer, with no build."""
    try:
        from zensical.config import parse_config
    except ImportError:
        raise FileError(config_file, "reading it needs Zensical to be installed.") from None
    try:
        with working_in(config_file.parent):
            config = parse_config(str(config_file))
            if EXTENSION not in config["markdown_extensions"]:
                raise NotEnabled(config_file, f"add `{EXTENSION}` to `markdown_extensions`.")
            return Project.of(config, config_file).whole_site()
    except StabilityError:
        raise
    except Exception as error:
        raise FileError(config_file, f"Zensical cannot read the site: {error}") from None
