"""The `draft_stability` Markdown extension. It sees one page at a time, so `check` is the gate."""

import logging
import posixpath
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import quote

from markdown import Extension, Markdown

from draft_stability.assessment import assess, standings_with_staleness
from draft_stability.errors import StabilityError
from draft_stability.records.comment import is_record_file
from draft_stability.records.ledger import read_page_ledger
from draft_stability.render import STYLESHEET
from draft_stability.render.html import overview_html
from draft_stability.render.marks import marks_for, unmeasured_mark
from draft_stability.render.overview import overview_of
from draft_stability.sections.model import Page, Section
from mkdocs_stability.rendered import with_marks, without_our_comments
from mkdocs_stability.witness import OVERVIEW_SLOT, Witness
from mkdocs_stability.zensical.project import Project

log = logging.getLogger("draft_stability")


class StabilityExtension(Extension):
    def __init__(self, **options: Any) -> None:
        """`Project` reads the options from the config, as the command line must."""

    def extendMarkdown(self, md: Markdown) -> None:
        # Under MkDocs the plugin does this job.
        if "rendering_context" not in md.preprocessors:
            return
        context: Any = md.preprocessors["rendering_context"]
        # mkdocstrings renders a page's docstrings with further copies of its extensions.
        if vars(context.page).setdefault("stability_renderer", id(md)) != id(md):
            return
        with _without_traceback():
            project, witness, convert = Project.of(context.config), Witness(), md.convert

        def convert_and_mark(source: str) -> str:
            if is_record_file(project.site.docs_dir / context.page.path):
                log.warning(
                    "Add %s to `exclude_docs`: it is a record, not a page.", context.page.path
                )
                return convert("")
            # Only now are the extensions that are listed after ours in place.
            witness.extendMarkdown(md)
            markup = convert(source)
            page = project.read(
                context.page.path, source, witness.markup or markup, witness.snippets
            )
            if project.collected is None:
                with _without_traceback():
                    return _marked(project, page, markup)
            project.collected[page.name] = page
            return markup

        # A postprocessor would also be run on each heading, for the table of contents.
        md.convert = convert_and_mark  # type: ignore[method-assign]


@contextmanager
def _without_traceback() -> Iterator[None]:
    """Only an exception stops Zensical, which would bury our message under two tracebacks."""
    try:
        yield
    except StabilityError:
        sys.tracebacklimit = 0
        raise


def _marked(project: Project, page: Page, markup: str) -> str:
    site = replace(project.site, pages={page.name: page})
    ledger = read_page_ledger(site, page)
    for problem in (*ledger.errors, *page.problems):
        log.warning("%s", problem)
    _warn_if_unwatched(project)
    marks = marks_for(page, standings_with_staleness(site, ledger, project.library), site.options)
    markup = with_marks(markup, page, marks, unmeasured_mark(page, site.options))
    if OVERVIEW_SLOT in markup:
        markup = markup.replace(OVERVIEW_SLOT, _overview(project, page))
    return f"{without_our_comments(markup)}\n<style>{_styles()}</style>"


def _overview(project: Project, page: Page) -> str:
    site = project.whole_site()
    here = posixpath.dirname(f"/{page.name}")

    def link(section: Section) -> str:
        """To the source file, as a writer would link. Zensical makes an address of that."""
        return f"{quote(posixpath.relpath(f'/{section.page}', here))}#{quote(section.anchor)}"

    return overview_html(overview_of(site, assess(site)[1], link))


@cache
def _warn_if_unwatched(project: Project) -> None:
    site = project.site
    watched = ((site.config_file.parent / path).resolve() for path in project.config["watch"])
    if site.record_dir.is_dir() and not any(map(site.record_dir.is_relative_to, watched)):
        log.warning(
            "Add %s to `watch`, or Zensical's cache will miss new records.", site.record_dir
        )


@cache
def _styles() -> str:
    return STYLESHEET.read_text(encoding="utf-8")
