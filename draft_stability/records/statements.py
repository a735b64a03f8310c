"""How a contradiction or an unsourced statement follows its words to another section."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from draft_stability.model.page import Page
from draft_stability.model.shown import ShownText
from draft_stability.records.model import Statement


def with_moves_followed(
    page: Page, stored: Mapping[str, Sequence[Statement]]
) -> dict[str, list[Statement]]:
    """File each lasting statement under the section of a page that holds its words today.

    `stored` is by section id, and may have keys that no section has.
    """
    sections = {section.id: section for section in page.sections}
    text_of = cache(lambda key: ShownText(sections[key]))

    def homes(statement: Statement, own: str) -> Iterator[str]:
        # Without a context, a few words could turn up elsewhere by chance.
        for key in (own, *(sections if statement.context else ())):
            if key in sections and statement.quote_in(text_of(key)):
                yield key

    filed: dict[str, list[Statement]] = {key: [] for key in stored}
    for own, statements in stored.items():
        for statement in statements:
            home = next(homes(statement, own), own) if statement.lasts else own
            if home == own or statement not in stored.get(home, ()):
                filed.setdefault(home, []).append(statement)
    return filed
