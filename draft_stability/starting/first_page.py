"""Choosing the page on which a first `verify` is cheap and likely to tell something."""

import re
from dataclasses import replace

from draft_stability.config.backend import Backend
from draft_stability.gate.ownership import Basis, Statuses
from draft_stability.llm.client import client_for
from draft_stability.llm.spending import Usage
from draft_stability.model.page import Page
from draft_stability.model.site import Site
from draft_stability.text.sentences import is_binding
from draft_stability.verify.tracing import Tracer

# A larger page costs more, so it has to be much more telling.
_MODEST_SECTIONS = 6
_MODEST_CHARACTERS = 8000
# A changelog or a licence, as a rule.
_RULED_OUT = (Basis.EXEMPTION, Basis.PIN)
# Such a page tells of earlier code, or of none.
_NOT_ON_THE_CODE = re.compile(r"upgrad|migrat|change|release|histor|contribut|blog", re.IGNORECASE)


def first_page(site: Site, statuses: Statuses, backend: Backend) -> tuple[Page, Usage] | None:
    """Give a page that has code to check it against, with what a dry run of it counts."""
    options = replace(site.options, backend=site.options.backend or backend)
    tracer = Tracer(site, client_for(site.paths, options, "judge", dry_run=True))
    for page in sorted(site.pages.values(), key=lambda page: -_promise(page, statuses)):
        if page.path.is_file() and (plan := tracer.plan(statuses, page.sections)).cases:
            tracer.trace(plan)
            return page, tracer.client.usage
    return None


def _promise(page: Page, statuses: Statuses) -> float:
    """Count the paragraphs that give a limit or default and name code, less for a large page."""
    if _NOT_ON_THE_CODE.search(page.name):
        return 0
    blocks = [
        block
        for section in page.sections
        if not section.is_reference and statuses[section.key].basis not in _RULED_OUT
        for block in section.blocks
    ]
    telling = sum(
        "`" in block.text and is_binding(block.text) for block in blocks if not block.code
    )
    length = sum(len(block.text) for block in blocks)
    size = max(1, len(page.sections) / _MODEST_SECTIONS, length / _MODEST_CHARACTERS)
    return telling / size**2
