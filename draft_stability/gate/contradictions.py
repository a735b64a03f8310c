"""Reports of statements that their code contradicts."""

from collections.abc import Iterator

from draft_stability.config.codes import Code
from draft_stability.gate.ownership import Statuses
from draft_stability.model.findings import Finding, section_called, shortened
from draft_stability.model.locate import Locator
from draft_stability.model.paths import Paths
from draft_stability.model.remedies import run_this
from draft_stability.sources.citations import ANSWERS
from draft_stability.util.files import shown

_QUOTE_LENGTH = 200


def contradiction_notices(statuses: Statuses, paths: Paths) -> Iterator[Finding]:
    """Report each contradiction that stands, at the statement's own line."""
    locator = Locator()
    for status in statuses.values():
        for standing in status.contradicted:
            found = standing.statement
            source = f"{shown(paths.root / standing.source)}:{standing.source_line}"
            if standing.source == ANSWERS:
                against = "a person's answer says otherwise"
            elif found.source_text:
                against = f"{source} has `{shortened(found.source_text, _QUOTE_LENGTH)}`"
            else:
                against = f"see {source}"
            statement = (
                f"The {section_called(status.section.title)} says "
                f'"{shortened(found.text, _QUOTE_LENGTH)}" But {against}.'
            )
            if found.fix:
                statement += f' A model proposes: "{shortened(found.fix, _QUOTE_LENGTH)}"'
            command = f"{status.command('dismiss')} --reason TEXT"
            yield Finding(
                Code.CONTRADICTED,
                *locator.find_quote(status.page, status.section, standing.quote),
                statement,
                status.section.id,
                notice=True,
                quote=found.text,
                remedy=run_this("Correct one of them, or if this is a false alarm", command),
            )
