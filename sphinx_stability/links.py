"""The words of links that show their target's title, which is known once every page is read."""

from dataclasses import replace

from sphinx.environment import BuildEnvironment
from sphinx.util import docname_join

from draft_stability.hosts import Block, Page, Section


def with_link_titles(page: Page, docname: str, env: BuildEnvironment) -> Page:
    """Put a title in place of each link's target, where the site has one."""

    def title_of(target: str) -> str:
        if label := env.domaindata["std"]["labels"].get(target.lower()):
            return str(label[2])
        title = env.titles.get(docname_join(docname, target))
        return title.astext() if title else target

    def titled(block: Block) -> Block:
        return block._replace(links=tuple(map(title_of, block.links))) if block.links else block

    def has_links(section: Section) -> bool:
        return any(block.links for block in section.blocks)

    if not any(map(has_links, page.sections)):
        return page
    sections = (
        replace(section, blocks=tuple(map(titled, section.blocks)))
        if has_links(section)
        else section
        for section in page.sections
    )
    return replace(page, sections=tuple(sections))
