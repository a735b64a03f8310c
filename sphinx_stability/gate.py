"""Running the gate.

It runs at `env-updated`, which fires on every build. Warnings from hooks that run only for
changed documents would vanish on a second `-W` run.
"""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from draft_stability.errors import StabilityError
from draft_stability.files import digest
from draft_stability.findings import printable
from draft_stability.render.marks import marks_for
from draft_stability.review import Review, review_for_build
from draft_stability.site import Site
from sphinx_stability.options import config_file
from sphinx_stability.overview import overview_in
from sphinx_stability.state import build_of, kept_in

logger = logging.getLogger(__name__)


def register(app: Sphinx) -> None:
    app.connect("env-updated", _check)


def _check(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Report findings, and return the documents whose marks have changed."""
    build, kept = build_of(app), kept_in(env)
    if build.options is None or app.builder.name == "gettext":
        return []
    pages = {docname: kept.pages[docname] for docname in sorted(kept.pages)}
    by_name = {page.name: page for page in pages.values()}
    site = Site(config_file(app), Path(app.srcdir).resolve(), build.options, by_name)
    if build.on_site:
        build.on_site(site)
    try:
        result = review_for_build(site)
    except StabilityError as error:
        logger.error("stability: %s", error)
        app.statuscode = 1
        return []
    _log(result)
    build.site, build.standings = site, result.standings
    build.marks = {
        docname: marks_for(page, result.standings, build.options) for docname, page in pages.items()
    }
    now = {docname: digest(repr(marks)) for docname, marks in build.marks.items()}
    for docname in kept.overviews & now.keys():
        now[docname] += digest(repr(overview_in(app, docname)))
    before = kept.shown.get(str(app.outdir), {})
    kept.shown[str(app.outdir)] = now
    return [docname for docname in now if now[docname] != before.get(docname)]


def _log(result: Review) -> None:
    for notice in result.notices:
        logger.info("%s", notice)
    for finding in result.findings:
        logger.warning(
            "%s",
            printable(finding.message),
            location=finding.location,
            type="stability",
            subtype=finding.code.value,
        )
