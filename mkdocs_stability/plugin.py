"""The MkDocs hooks.

- `on_page_content` reads each page's sections from its HTML, and takes the pins out before any
  other plugin can copy them.
- `on_env` is the first hook at which every page is known, so the gate runs there.
- `on_post_page` adds the marks last of all: any earlier, they would reach ids, titles,
  descriptions, feeds or the search index.
- `on_post_build` fails a strict build itself, because `--quiet` hides warnings from `--strict`.
"""

import logging
import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as HostPage
from mkdocs.utils.templates import TemplateContext

from draft_stability.hosts import (
    RECORD_FOLDER,
    STYLESHEET,
    Finding,
    GateResult,
    Options,
    Page,
    Paths,
    Request,
    Site,
    StabilityError,
    is_record_file,
    read_options,
    run_gate,
    source_without_our_comments,
    sources_behind,
    text_of,
    without_our_comments,
)
from mkdocs_stability import private_parts
from mkdocs_stability.finishing import Finisher
from mkdocs_stability.rendering import PageReader
from mkdocs_stability.serving import SourceWatcher, watch_around

log = logging.getLogger("mkdocs.plugins.stability")

_STYLESHEET_URI = f"assets/{STYLESHEET.name}"


class StabilityPlugin(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    """Reads each page, runs the gate and adds the marks."""

    _watcher: ClassVar[SourceWatcher | None] = None
    """Set under `mkdocs serve`, which makes a new plugin for each rebuild."""

    def __init__(self) -> None:
        self.options = Options()
        self.on_site: Callable[[Site], None] | None = None
        """Set by the command line, which wants the pages in place of the gate."""
        self.request = Request()
        """Set by the command line, if it needs only some pages."""
        self._reader = PageReader()
        self._pages: dict[str, Page] = {}
        self._result = GateResult(self.options, {})
        self._logged: set[Finding] = set()
        self._finisher: Finisher | None = None
        self._context: TemplateContext | None = None
        self._docs_dir: Path | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[list[Any], list[Any]]:
        """Check the options with the core's readers, which every host shares."""
        super().load_config({}, config_file_path)
        try:
            self.options = read_options(options, Path(config_file_path or "mkdocs.yml"))
        except StabilityError as error:
            return [("stability", error)], []
        return [], []

    @event_priority(100)
    def _note_docs_dir(self, config: MkDocsConfig) -> None:
        """Note the real docs folder, before another plugin puts a temporary copy in its place."""
        # Translation plugins build again from a config that already names the copy.
        if self._docs_dir is None:
            self._docs_dir = Path(config.docs_dir).resolve()

    def _prepare(self, config: MkDocsConfig) -> None:
        """Add the reader and the stylesheet, and forget the last build's pages."""
        # Translation plugins build several times from one config.
        if self._reader not in config.markdown_extensions:  # type: ignore[comparison-overlap]
            config.markdown_extensions.append(self._reader)  # type: ignore[arg-type]
            if self.options.shows_marks:
                config.extra_css.insert(0, _STYLESHEET_URI)
        self._pages = {}

    on_config = CombinedEvent(_note_docs_dir, _prepare)

    @event_priority(100)
    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Any) -> None:
        """Rebuild when a source file changes, and not when our cache does."""
        watch_around(self._paths.cache.folder, server, config)
        StabilityPlugin._watcher = SourceWatcher(server, [config.docs_dir, *config.watch])
        self._watch_sources()

    def _watch_sources(self) -> None:
        if self._watcher:
            self._watcher.watch_only(sources_behind(self._result.statuses, self._paths))

    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Take records out of the site, and put the stylesheet in."""
        config_file = Path(config.config_file_path or "mkdocs.yml").resolve()
        docs_dir = self._docs_dir or Path(config.docs_dir)
        self._paths = Paths(config_file, docs_dir, private_parts.sub_sites(config))
        for file in list(files):
            # `exclude_docs` can bring dot-folders back, but drafts must never be published.
            if f"/{RECORD_FOLDER}/" in f"/{file.src_uri}" or _is_comment_record(file):
                files.remove(file)
        if self.options.shows_marks:
            source, level = str(STYLESHEET), InclusionLevel.INCLUDED
            files.append(
                File.generated(config, _STYLESHEET_URI, abs_src_path=source, inclusion=level)
            )
        return files

    def _ask_for_pages(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Have MkDocs render just the needed pages. A build needs all, even with `--dirty`."""
        # `--dirty` would skip unchanged pages, but a record or another page can change a mark.
        for file in files.documentation_pages(inclusion=InclusionLevel.all):
            private_parts.render_only_if(file, partial(self._is_needed, file, config))

    @event_priority(-1000)
    def _note_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Note the navigation, once other plugins have replaced or sorted it."""
        self._nav = nav

    on_nav = CombinedEvent(_ask_for_pages, _note_nav)

    def _is_needed(self, file: File, config: MkDocsConfig) -> bool:
        if self.request.only is None:
            return True
        if not self.request.may_need(file.src_uri.rpartition("/")[2]):
            return False
        path = _real_file(file, config, self._paths)
        return self.request.needs(path) or self.request.needs(path.resolve())

    def on_pre_page(self, page: HostPage, /, *, config: MkDocsConfig, files: Files) -> None:
        """Start recording a new page."""
        self._reader.forget()

    @event_priority(100)
    def on_page_content(
        self, html: str, /, *, page: HostPage, config: MkDocsConfig, files: Files
    ) -> str:
        """Read the page's sections, then take its pins out."""
        macros, name = config.plugins.get("macros"), page.file.src_uri
        docstrings: Any = config.plugins.get("mkdocstrings") if "doc-object" in html else None
        self._pages[name] = self._reader.page(
            name,
            _real_file(page.file, config, self._paths),
            _source(page),
            html,
            paths=self._paths,
            url=page.url,
            macros_dir=macros.config["include_dir"] if macros else None,
            handlers=docstrings and docstrings.handlers,
            other_files=_edited_at(page.file, config, self._paths),
            made=list(_values_from_git(page, macros)),
        )
        if not self.options.shows_marks:
            return html
        # Feeds and excerpts are made from these two, as well as from what this hook returns.
        page.markdown = source_without_our_comments(page.markdown or "", html)
        page.content = without_our_comments(html)
        return page.content

    @event_priority(-100)
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Run the gate, and log what it reports."""
        site = Site(self._paths, self.options, self._pages)
        if self.on_site:
            self.on_site(site)
            return
        try:
            self._result = run_gate(site)
        except StabilityError as error:
            raise PluginError(f"stability: {error}") from None
        for report in self._result.reports:
            if report not in self._logged:
                self._logged.add(report)
                log.log(logging.INFO if report.notice else logging.WARNING, "%s", report)
        self._finisher = Finisher(self._result, self._pages, files, self._nav, env)
        self._watch_sources()

    @event_priority(-1000)
    def on_page_context(
        self, context: TemplateContext, /, *, page: HostPage, config: MkDocsConfig, nav: Any
    ) -> None:
        """Note what the page's template is given."""
        self._context = context

    @event_priority(1000)
    def on_post_page(self, output: str, /, *, page: HostPage, config: MkDocsConfig) -> str:
        """Add the marks and the overview, before other plugins minify or encrypt the page."""
        if self._finisher is None or self._context is None:
            return output
        return self._finisher.finished(output, page, self._context)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Fail a strict build that has findings."""
        findings = self._result.findings
        if config.strict and findings:
            hidden = () if log.isEnabledFor(logging.WARNING) else findings
            summary = f"stability: {len(findings)} finding(s) fail this strict build."
            raise PluginError("\n".join([*map(str, hidden), summary]))


def _is_comment_record(file: File) -> bool:
    if not file.src_uri.lower().endswith("record.md"):
        return False
    return bool(file.abs_src_path and is_record_file(Path(file.abs_src_path)))


def _source(page: HostPage) -> str:
    try:
        return page.file.content_string
    except (OSError, ValueError):  # a plugin supplied the text
        return page.markdown or ""


def _real_file(file: File, config: MkDocsConfig, paths: Paths) -> Path:
    """Give a page's file in the project. A generated page gets the place that it would have."""
    if not file.abs_src_path:
        return paths.file_of(file.src_uri)
    read_from = Path(file.abs_src_path)
    host_dir = Path(config.docs_dir)
    docs_are_copied = host_dir != paths.docs_dir and host_dir.resolve() != paths.docs_dir
    is_copy = docs_are_copied and read_from.is_relative_to(host_dir)
    is_temporary = file.generated_by and not read_from.resolve().is_relative_to(paths.root)
    return paths.file_of(file.src_uri) if is_copy or is_temporary else read_from


def _edited_at(file: File, config: MkDocsConfig, paths: Paths) -> list[Path]:
    """Give the file that a generated page names as the place to edit it, if it names one."""
    edit_path = private_parts.generated_edit_path(config, file.src_uri) or file.edit_uri
    if not edit_path or edit_path == file.src_uri:
        return []
    return [(paths.docs_dir / edit_path).resolve()]


def _values_from_git(page: HostPage, macros: Any) -> Iterator[str | date]:
    """Give the dates and names of commits that the macros and git plugins offer to a page."""
    for key, value in page.meta.items():
        if isinstance(value, str) and re.match(r"(?:git_\w*)?(?:revision|creation)_date", str(key)):
            yield text_of(value)
    commit = macros.variables.get("git") if macros else None
    if isinstance(commit, dict):
        names = ("commit", "short_commit", "tag", "short_tag", "date", "date_ISO")
        yield from (commit[name] for name in names if commit.get(name))
