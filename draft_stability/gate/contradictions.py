"""What `verify` has found, as far as it still stands. No model is needed to tell."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from draft_stability.config.codes import Code
from draft_stability.gate.ownership import Contradicted, SectionStatus, Statuses
from draft_stability.model.findings import Finding, section_called, shortened
from draft_stability.model.locate import Locator
from draft_stability.model.page import Section
from draft_stability.model.paths import Paths
from draft_stability.model.remedies import run_this
from draft_stability.records.model import Contradiction
from draft_stability.sources.library import SourceLibrary
from draft_stability.text.quotes import is_quoted_from, line_key
from draft_stability.text.secrets import could_be
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown

if TYPE_CHECKING:
    from draft_stability.sources.definitions import Excerpt

_QUOTE_LENGTH = 200


def text_of(section: Section) -> str:
    """Give a section's text and code as a model is shown it."""
    blocks = (f"```\n{it.text}\n```" if it.code else it.text for it in section.blocks)
    return "\n\n".join(blocks)


class Contradictions:
    """Checks stored contradictions against the pages and the sources as they are."""

    def __init__(self, library: SourceLibrary) -> None:
        self._library = library
        self._definitions = cache(self._read)

    def standing(self, status: SectionStatus) -> tuple[Contradicted, ...]:
        """List a section's contradictions that are not dismissed, and whose two quotes remain."""
        section = status.section
        return tuple(
            Contradicted(found, line)
            for found in status.entry.contradictions
            if not found.dismissed
            and is_quoted_from(found.text, f"{section.title}\n{text_of(section)}")
            and (line := self._line_of(found))
        )

    def _line_of(self, found: Contradiction) -> int | None:
        """Find the quoted source line, in its own definition since a file may repeat it."""
        definitions = self._definitions(found.source)
        named = [it for it in definitions if it.name == found.definition]
        for excerpt in named or definitions:
            for number, line in enumerate(excerpt.text.split("\n"), excerpt.start):
                if could_be(line_key(line), line_key(found.source_text)):
                    return number
        return None

    def _read(self, path: str) -> "list[Excerpt]":
        from draft_stability.sources.definitions import definitions_in  # slow to load

        try:
            return definitions_in(path, self._library.text_of(path) or "")
        except StabilityError:
            return []


def contradiction_notices(statuses: Statuses, paths: Paths) -> Iterator[Finding]:
    """Report each contradiction that stands, at the statement's own line."""
    locator = Locator()
    for status in statuses.values():
        for found, source_line in status.contradicted:
            statement = (
                f"The {section_called(status.section.title)} says "
                f'"{shortened(found.text, _QUOTE_LENGTH)}" But '
                f"{shown(paths.root / found.source)}:{source_line} has "
                f"`{shortened(found.source_text, _QUOTE_LENGTH)}`."
            )
            command = f"{status.command('dismiss')} --reason TEXT"
            yield Finding(
                Code.CONTRADICTED,
                *locator.find_text(status.page, status.section, found.text),
                statement,
                status.section.id,
                notice=True,
                quote=found.text,
                remedy=run_this("Correct one of them, or if this is a false alarm", command),
            )
