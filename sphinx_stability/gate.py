"""Running the gate, once links have their titles.

It runs at `env-updated`, which fires on every build. Warnings from hooks that run only for
changed documents would vanish on a second `-W` run.
"""

from dataclasses import replace
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import docname_join, logging

from draft_stability.hosts import (
    Block,
    GateResult,
    Page,
    Paths,
    Site,
    StabilityError,
    digest,
    printable,
    run_gate,
)
from sphinx_stability.options import config_file
from sphinx_stability.overview import overview_in
from sphinx_stability.state import build_of, kept_in

logger = logging.getLogger(__name__)


def register(app: Sphinx) -> None:
    """Connect the hook that runs the gate."""
    app.connect("env-updated", _check)


def _check(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Report findings, and return the documents whose marks have changed."""
    build, kept = build_of(app), kept_in(env)
    if build.options is None or app.builder.name == "gettext":
        return []
    pages = {docname: kept.documents[docname].page for docname in sorted(kept.documents)}
    by_name = {page.name: _with_link_titles(page, docname, env) for docname, page in pages.items()}
    site = Site(Paths(config_file(app), Path(app.srcdir).resolve()), build.options, by_name)
    if build.on_site:
        build.on_site(site)
    try:
        result = run_gate(site)
    except StabilityError as error:
        logger.error("stability: %s", error)
        app.statuscode = 1
        return []
    _log(result)
    # Markdown is built for `llms.txt` and for other programs, which would take ours for the text.
    build.result = None if app.builder.format == "markdown" else result
    if build.result and build.shows_marks:
        build.marks = {docname: result.marks(page) for docname, page in pages.items()}
    return _changed_documents(app, list(pages))


def _changed_documents(app: Sphinx, docnames: list[str]) -> list[str]:
    """Note what each document shows, and list those where that differs from the last build."""
    marks, kept = build_of(app).marks, kept_in(app.env)
    now = {docname: digest(repr(marks.get(docname))) for docname in docnames}
    for docname in kept.overviews & now.keys():
        now[docname] += digest(repr(overview_in(app, docname)))
    before = kept.shown.get(str(app.outdir), {})
    kept.shown[str(app.outdir)] = now
    return [docname for docname in now if now[docname] != before.get(docname)]


def _log(result: GateResult) -> None:
    for report in result.reports:
        if report.notice:
            logger.info("%s", report)
    for finding in result.findings:
        logger.warning(
            "%s",
            printable(finding.message),
            location=finding.location,
            type="stability",
            subtype=finding.code.value,
        )


def _with_link_titles(page: Page, docname: str, env: BuildEnvironment) -> Page:
    """Put a title in place of each link's target, where the site has one."""

    def title_of(target: str) -> str:
        if label := env.domaindata["std"]["labels"].get(target.lower()):
            return str(label[2])
        title = env.titles.get(docname_join(docname, target))
        return title.astext() if title else target

    def titled(block: Block) -> Block:
        return block._replace(links=tuple(map(title_of, block.links))) if block.links else block

    sections = (
        replace(section, blocks=tuple(map(titled, section.blocks)))
        if any(block.links for block in section.blocks)
        else section
        for section in page.sections
    )
    return replace(page, sections=tuple(sections))
