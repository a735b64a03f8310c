"""Comparing a site with its earlier states, which the site's own host reads from copies."""

from dataclasses import replace
from functools import partial

from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.sides import Comparison, Side
from draft_stability.history.checkout import Base, SiteReader, find_base, site_at_base
from draft_stability.hosts.discovery import is_our_config, load_copy
from draft_stability.model.page import Page
from draft_stability.model.site import Site


def branch_since(ref: str, site: Site) -> Branch:
    """Set a site beside what it was at the merge base of HEAD and `ref`."""
    base = find_base(site.paths, ref)
    comparison = Comparison(side_at(site, base), Side.of(site))
    return Branch(comparison, base, lambda commit: side_at(site, Base(base.repository, commit)))


def side_at(site: Site, commit: Base) -> Side:
    """Read a site as it was at a commit. It has no pages if the gate was off then."""
    with site_at_base(site, commit, SiteReader(load_copy, is_our_config)) as former:
        if former is None:
            return Side.empty(site)
        pages = {name: _with_forms_read(page) for name, page in former.pages.items()}
        side = Side.of(replace(former, pages=pages))
    # Reports point into the config file, and the copy's is gone.
    paths = replace(former.paths, config_file=site.paths.config_file)
    return replace(side, site=replace(side.site, paths=paths))


def _with_forms_read(page: Page) -> Page:
    """Work out a page's forms while its files, such as images, are still there."""
    sections = (replace(section, form=partial(tuple, section.form())) for section in page.sections)
    return replace(page, sections=tuple(sections))
