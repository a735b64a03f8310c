"""Zensical as a host of the command line."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from draft_stability.hosts import (
    FRONT_MATTER,
    RECORD_FOLDER,
    FileError,
    Host,
    NotEnabled,
    Page,
    PageByPage,
    Paths,
    Request,
    Site,
    StabilityError,
    is_record_file,
    parse_yaml,
    read_options,
    read_text,
    take_out_unknown,
    working_in,
)
from mkdocs_stability.config_file import EXTENSION, is_yaml, lists, outline_of

_ALWAYS_EXCLUDED = (".*", "/templates/")
# Zensical finds only the first by itself, and reads the others when they are named with `-f`.
_OWN_CONFIG_NAMES = ("zensical.toml", "zensical.yml", "zensical.yaml")
_CONFIG_NAMES = (*_OWN_CONFIG_NAMES, "mkdocs.yml", "mkdocs.yaml")


class ZensicalProject:
    """One Zensical config, and the pages that it renders."""

    _latest: "ZensicalProject | None" = None

    def __init__(self, config: Mapping[str, Any], config_file: Path | None = None) -> None:
        root = Path(config["root_dir"]).resolve()
        # Zensical does not say which file it read, only where.
        found = (root / name for name in _CONFIG_NAMES if (root / name).is_file())
        config_file = config_file or next(filter(_is_enabled, found), root / _CONFIG_NAMES[0])
        options = read_options(config["mdx_configs"].get(EXTENSION) or {}, config_file)
        self.config = config
        self.site = Site(Paths(config_file, (root / config["docs_dir"]).resolve()), options, {})
        self._refuse_to_publish_records()
        self.page_by_page = PageByPage(self.site.paths, options)
        self.collected: dict[str, Page] | None = None
        """Set while every page is being read, and none is to be marked."""
        self.metadata: dict[str, dict[str, Any]] = {}
        """The front matter of each page that `read_site` has read."""

    def _refuse_to_publish_records(self) -> None:
        """Raise an error if `exclude_docs` brings the records back into the site.

        An extension cannot take a file out of the site, as the plugin does.
        """
        if "!" not in (self.config.get("exclude_docs") or ""):
            return

        is_excluded = _matcher(self.config, "exclude_docs", *_ALWAYS_EXCLUDED)
        paths = self.site.paths
        for path in paths.record_dir.rglob("*"):
            if path.is_file() and not is_excluded(path.relative_to(paths.docs_dir)):
                raise FileError(
                    paths.config_file,
                    "`exclude_docs` would publish records and drafts. "
                    f"Add `/{RECORD_FOLDER}/**` as its last line.",
                )

    @classmethod
    def of(cls, config: Mapping[str, Any], config_file: Path | None = None) -> "ZensicalProject":
        """Give the project of a config: the same for every page, so that sources are read once."""
        if cls._latest is None or cls._latest.config is not config:
            cls._latest = cls(config, config_file)
        return cls._latest

    def url_of(self, name: str) -> str:
        """Give a page's address from the top of the site."""
        folder, slash, stem = name.removesuffix(".md").rpartition("/")
        is_index = stem in ("index", "README")
        if self.config["use_directory_urls"]:
            ending = "" if is_index else f"{stem}/"
        else:
            ending = "index.html" if is_index else f"{stem}.html"
        return folder + slash + ending

    def read_site(self, request: Request) -> Site:
        """Render and read the pages that are needed."""
        from zensical.markdown.render import render

        docs_dir = self.site.paths.docs_dir
        pages = self.collected = {}
        try:
            for name in _page_names(self.config, docs_dir):
                if not request.needs(docs_dir / name):
                    continue
                body, metadata = _split_front_matter(docs_dir / name)
                if not (
                    is_record_file(docs_dir / name) or _is_draft_post(self.config, name, metadata)
                ):
                    self.metadata[name] = metadata
                    render(body, name, self.url_of(name), json.dumps(metadata, default=str))
        finally:
            self.collected = None
        return replace(self.site, pages=pages)


def _matcher(config: Mapping[str, Any], setting: str, *more: str) -> Callable[[str | Path], bool]:
    """Make a test for the files that a setting names, as a .gitignore would."""
    from pathspec import GitIgnoreSpec  # it comes with Zensical, which may not be installed

    return GitIgnoreSpec.from_lines(
        [*more, *str(config.get(setting) or "").splitlines()]
    ).match_file


def _page_names(config: Mapping[str, Any], docs_dir: Path) -> Iterator[str]:
    """List the pages that are published, in reading order."""
    is_excluded = _matcher(config, "exclude_docs", *_ALWAYS_EXCLUDED)
    is_draft = _matcher(config, "draft_docs")
    for path in sorted(docs_dir.rglob("*.md"), key=_in_reading_order):
        name = path.relative_to(docs_dir).as_posix()
        if not (is_excluded(name) or is_draft(name)):
            yield name


def _in_reading_order(path: Path) -> tuple[tuple[str, ...], bool, str]:
    return path.parent.parts, path.stem not in ("index", "README"), path.name


def _is_draft_post(config: Mapping[str, Any], name: str, metadata: Mapping[str, Any]) -> bool:
    """Say whether a page is a blog post that is held back as a draft."""
    blogs = config["plugins"].get("blogs", {}).get("config", ())
    return metadata.get("draft") is True and any(
        name.startswith(_posts_folder(settings))
        for settings in (blog["config"] for blog in blogs)
        if settings.get("enabled", True) and not settings.get("draft")
    )


def _posts_folder(settings: Mapping[str, Any]) -> str:
    folder = settings.get("post_dir", "{blog}/posts").format(blog=settings.get("blog_dir", "blog"))
    return f"{Path(folder).as_posix()}/"


def _split_front_matter(path: Path) -> tuple[str, dict[str, Any]]:
    source = read_text(path)
    front = FRONT_MATTER.match(source)
    try:
        data = parse_yaml(front["yaml"]) if front else None
    except StabilityError as error:
        raise FileError(path, f"in the front matter, {error}") from None
    if front and isinstance(data, dict):
        return source[front.end() :], data
    return source, {}


def _load(config_file: Path, request: Request) -> Site:
    """Read a site for the command line, with Zensical's own config and renderer, and no build."""
    try:
        from zensical.config import parse_config
    except ImportError:
        raise FileError(config_file, "reading it needs Zensical to be installed.") from None
    from mkdocs_stability.rendering import has_extension, seek_snippets_from_the_root

    sys.path.append(str(config_file.parent))  # for the project's own modules
    try:
        with working_in(config_file.parent):
            config = parse_config(str(config_file))
            if EXTENSION not in config["markdown_extensions"]:
                if not request.even_if_off:
                    raise NotEnabled(config_file, f"add `{EXTENSION}` to `markdown_extensions`.")
                config["markdown_extensions"].append(EXTENSION)
            seek_snippets_from_the_root(config["mdx_configs"], config_file)
            named = config["markdown_extensions"]
            absent = [name for name in named if request.make_do and not has_extension(name)]
            named[:] = [name for name in named if name not in absent]
            if request.make_do:
                absent += take_out_unknown(config["mdx_configs"].get(EXTENSION) or {})
            site = ZensicalProject.of(config, config_file).read_site(request)
            return replace(site, read_without=tuple(absent))
    except StabilityError:
        raise
    except Exception as error:
        raise FileError(config_file, f"Zensical cannot read the site: {error}") from None


def _is_enabled(config_file: Path) -> bool:
    return bool(find_spec("zensical") and lists(config_file, EXTENSION))


def _reads(config_file: Path) -> bool:
    """Say whether a config file is Zensical's.

    Zensical reads mkdocs.yml too. There, our Markdown extension tells it from MkDocs.
    """
    if not is_yaml(config_file):
        return config_file.suffix.lower() == ".toml"
    if config_file.name in _OWN_CONFIG_NAMES:
        # Unless it lists only the plugin, which just MkDocs would run.
        return lists(config_file, EXTENSION) or not lists(config_file)
    return _is_enabled(config_file)


HOST = Host(
    _load,
    config_names=_OWN_CONFIG_NAMES,
    reads=_reads,
    is_enabled=_is_enabled,
    priority=2,
    outline=partial(outline_of, ours=EXTENSION),
)
