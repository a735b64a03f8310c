"""Finding the section that a user means."""

from collections.abc import Mapping

from draft_stability.errors import StabilityError, suggestion
from draft_stability.files import shown
from draft_stability.sections.model import Page, Section
from draft_stability.sections.words import slug


def ids_named(name: str, titles: Mapping[str, str]) -> list[str]:
    """The ids that a name fits, given each id's heading text. An exact id wins."""
    if name in titles:
        return [name]
    if exact := [key for key, title in titles.items() if title == name.strip()]:
        return exact
    wanted = {slug(name), "/".join(slug(step) for step in name.split("/"))}
    return [key for key, title in titles.items() if key in wanted or slug(title) in wanted]


def titles_of(page: Page) -> dict[str, str]:
    return {section.id: section.title for section in page.sections}


def find_section(page: Page, name: str) -> Section:
    titles = titles_of(page)
    fits = ids_named(name, titles) or [s.id for s in page.sections if name and s.anchor == name]
    if not fits:
        raise StabilityError(
            f"{shown(page.path)} has no heading '{name}'. {suggestion(name, titles)}"
        )
    if len(fits) > 1:
        raise StabilityError(
            f"{shown(page.path)} has {len(fits)} headings '{name}'. Use an id: {', '.join(fits)}."
        )
    return next(section for section in page.sections if section.id == fits[0])
