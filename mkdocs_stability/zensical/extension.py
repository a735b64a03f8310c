"""Marks in a Zensical build, which shows an extension one page at a time.

Zensical makes feeds and `llms.txt` in Rust, after our last chance to change a page, so we can only
steer those.
"""

import logging
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote

from markdown import Extension, Markdown, markdown

from draft_stability.hosts import (
    Page,
    Request,
    Section,
    fragment_for,
    is_record_file,
    overview_html,
    read_text,
    source_without_our_comments,
    style_element,
    text_of,
    verdicts_only,
    without_our_comments,
)
from mkdocs_stability.private_parts import zensical_handlers
from mkdocs_stability.rendering import OVERVIEW_SLOT, PageReader
from mkdocs_stability.zensical.project import ZensicalProject

_OUR_ELEMENT = re.compile(r'(?<= class=")stability-(?:mark|overview)(?=[" ])')
# Of the classes that `autoclean` drops, the one that themes style least.
_DROPPED_CLASS = "doc-labels"
_UNDO_THEME = f"<style>.stability-mark.{_DROPPED_CLASS} {{ margin-inline: 0; }}</style>"
_NavItems = Iterable[Mapping[str, Any]]

log = logging.getLogger("draft_stability")


class StabilityExtension(Extension):
    """Marks each page that Zensical renders."""

    def __init__(self, **options: Any) -> None:
        """Ignore the options: `ZensicalProject` reads them from the config."""

    def extendMarkdown(self, md: Markdown) -> None:
        """Wrap the renderer, so that it reads and marks the page."""
        # Under MkDocs the plugin does this job.
        if "rendering_context" not in md.preprocessors:
            return
        context: Any = md.preprocessors["rendering_context"]
        # mkdocstrings renders a page's docstrings with further copies of its extensions.
        # Only the first renderer to see the page may mark it.
        if vars(context.page).setdefault("stability_renderer", id(md)) != id(md):
            return
        project = ZensicalProject.of(context.config)
        reader, convert = PageReader(), md.convert
        name, path = context.page.path, project.site.paths.docs_dir / context.page.path
        macros = project.config["mdx_configs"].get("zensical.extensions.macros") or {}

        def convert_and_mark(source: str) -> str:
            if is_record_file(path):
                log.warning("Add %s to `exclude_docs`: it is a record, not a page.", name)
                return convert("")
            # Only now are the extensions that are listed after ours in place.
            reader.extendMarkdown(md)
            markup = convert(source)
            page = reader.page(
                name,
                path,
                read_text(path) if path.is_file() else source,
                markup,
                paths=project.site.paths,
                url=project.url_of(name),
                macros_dir=macros.get("include_dir"),
                handlers=zensical_handlers(),
            )
            if project.collected is not None:
                project.collected[page.name] = page
                return markup
            if project.site.options.shows_marks:
                _keep_pins_out_of_feeds(project.config, context.page.meta, source, markup)
            return _marked(project, page, markup)

        # A postprocessor would also be run on each heading, for the table of contents.
        md.convert = convert_and_mark  # type: ignore[method-assign]


def _marked(project: ZensicalProject, page: Page, markup: str) -> str:
    shows_marks, has_overview = project.site.options.shows_marks, OVERVIEW_SLOT in markup
    if not (shows_marks or has_overview):
        return markup
    _warn_if_unwatched(project)
    if shows_marks:
        result, problems = project.page_by_page.verdicts(page)
        for problem in problems:
            log.warning("%s", problem)
        markup = without_our_comments(result.marked_html(page, markup))
    if has_overview:
        markup = markup.replace(OVERVIEW_SLOT, _overview(project, page))
    return _left_out_of_llms_txt(project.config, markup) + style_element()


def _overview(project: ZensicalProject, page: Page) -> str:
    site = project.read_site(Request())
    here = posixpath.dirname(f"/{page.name}")

    def link(section: Section) -> str:
        """Link to the source file, as a writer would. Zensical makes an address of that."""
        fragment = fragment_for(section, is_marked=site.options.shows_marks)
        return quote(posixpath.relpath(f"/{section.page}", here)) + fragment

    titles = _page_titles(project.config["nav"], site.pages, project.metadata)
    return overview_html(verdicts_only(site).overview(link, titles))


@cache
def _warn_if_unwatched(project: ZensicalProject) -> None:
    """Warn, once for each project, if Zensical would not notice a change to the records."""
    paths = project.site.paths
    watched = ((paths.config_file.parent / path).resolve() for path in project.config["watch"])
    if paths.record_dir.is_dir() and not any(map(paths.record_dir.is_relative_to, watched)):
        log.warning(
            "Add %s to `watch`, or Zensical's cache will miss new records.", paths.record_dir
        )


def _left_out_of_llms_txt(config: Mapping[str, Any], markup: str) -> str:
    """Give our elements a class that Zensical drops when it turns a page into Markdown."""
    if not config["plugins"]["llmstxt"]["config"]["enabled"]:
        return markup
    return _OUR_ELEMENT.sub(rf"\g<0> {_DROPPED_CLASS}", markup) + _UNDO_THEME


def _keep_pins_out_of_feeds(
    config: Mapping[str, Any], metadata: dict[str, Any], source: str, markup: str
) -> None:
    """Give a page that has pins an abstract without them, as Zensical would cut it."""
    feeds = [feed["config"] for feed in config["plugins"].get("rss", {}).get("config", ())]
    own = metadata.get("rss") or {}
    if not feeds or metadata.get("description") or not isinstance(own, dict):
        return
    clean = source_without_our_comments(source, markup)
    if clean != source:
        metadata["rss"] = {"feed_description": markdown(_abstract(clean, feeds[0])), **own}


def _abstract(source: str, feed: Mapping[str, Any]) -> str:
    delimiter, length = feed["abstract_delimiter"], feed["abstract_chars_count"]
    if delimiter and delimiter in source:
        return source.partition(delimiter)[0]
    return source if length < 0 or len(source) <= length else f"{source[: max(0, length - 3)]}..."


def _page_titles(
    nav: _NavItems, pages: Mapping[str, Page], metadata: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """Give each page's title by its name: first the pages in `nav`, then the others.

    A page with no title of its own gets an empty one, so the overview takes its first heading.
    """
    in_nav = {name: title for name, title in _entries(nav) if name in pages}

    def title_of(name: str) -> str:
        given = in_nav.get(name) or metadata[name].get("title")
        return text_of(str(given)) if given else ""

    return {name: title_of(name) for name in (*in_nav, *pages)}


def _entries(items: _NavItems) -> Iterator[tuple[str, str | None]]:
    for item in items:
        if item["url"]:
            yield item["url"].removeprefix("./"), item["title"]
        yield from _entries(item["children"])
