"""Adding marks and the overview to the pages of one MkDocs build."""

from collections.abc import Mapping
from functools import partial

from jinja2 import Environment
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as HostPage
from mkdocs.utils import get_relative_url
from mkdocs.utils.templates import TemplateContext

from draft_stability.hosts import (
    GateResult,
    Page,
    Section,
    fragment_for,
    holds_section,
    overview_html,
    style_element,
    text_of,
    without_our_comments,
)
from mkdocs_stability.private_parts import edit_before_encryption, is_encrypted
from mkdocs_stability.rendering import OVERVIEW_SLOT


class Finisher:
    """Marks each page once its template is rendered.

    `page.content` never holds a mark, so neither does what themes and plugins make of it.
    """

    def __init__(
        self,
        result: GateResult,
        pages: Mapping[str, Page],
        files: Files,
        nav: Navigation,
        env: Environment,
    ) -> None:
        self._result, self._pages, self._env = result, pages, env
        self._shows_marks = result.options.shows_marks
        self._public = _public_pages(files, nav)
        self._encrypted: set[str] = set()
        for file in files:
            if file.page and edit_before_encryption(file.page, partial(self._marked, file.page)):
                self._encrypted.add(file.src_uri)

    def finished(self, output: str, page: HostPage, context: TemplateContext) -> str:
        """Give a rendered page with its marks and its overview, and without our comments."""
        content = page.content
        # An encrypted page's content is a password form.
        if content and page.file.src_uri not in self._encrypted:
            marked = self._marked(page, content)
            before, found, after = output.partition(content)
            if found:
                output = before + marked + after
            elif marked != content:
                output = self._rendered_with(marked, page, context)
        # A theme can also show text that it renders itself, such as a blog's excerpts.
        return without_our_comments(output) if self._shows_marks else output

    def _rendered_with(self, marked: str, page: HostPage, context: TemplateContext) -> str:
        """Render a page again from marked content, for a theme that alters what it is given."""
        content, page.content = page.content, marked
        try:
            return self._env.get_template(page.meta.get("template", "main.html")).render(context)
        finally:
            page.content = content

    def _marked(self, page: HostPage, markup: str) -> str:
        ours = self._pages.get(page.file.src_uri)
        if ours and self._shows_marks:
            markup = self._result.marked_html(ours, markup)
        if OVERVIEW_SLOT in markup:
            markup = markup.replace(OVERVIEW_SLOT, self._overview(page))
        return markup

    def _overview(self, here: HostPage) -> str:
        """Render the overview, with its links relative to the page that holds it."""

        def link(section: Section) -> str | None:
            page = self._public.get(section.page)
            if page is None or not holds_section(page.content or "", section):
                return None
            fragment = fragment_for(section, is_marked=self._shows_marks)
            return get_relative_url(page.url, here.url) + fragment

        # A title can hold HTML, which themes do not escape.
        titles = {name: text_of(str(page.title or "")) for name, page in self._public.items()}
        overview = overview_html(self._result.overview(link, titles))
        # Without marks the site has no stylesheet.
        return overview if self._shows_marks else overview + style_element()


def _public_pages(files: Files, nav: Navigation) -> dict[str, HostPage]:
    """List the pages that every reader can open, by name: first those in the navigation."""
    published = {file.src_uri: file.page for file in files.documentation_pages()}
    in_order = [*(page.file.src_uri for page in nav.pages), *published]
    return {
        name: page for name in in_order if (page := published.get(name)) and not is_encrypted(page)
    }
