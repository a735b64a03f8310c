"""What `verify` has found, as far as it still stands. No model is needed to tell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from draft_stability.model.shown import Quote, ShownText
from draft_stability.records.model import State, Statement
from draft_stability.sources.citations import Citation, CitedCode


@dataclass(frozen=True)
class Standing:
    """A stored statement whose words are still on the page."""

    statement: Statement
    quote: Quote
    citations: tuple[Citation, ...] = ()
    """Each where its code is today, or as it was stored if that has changed."""
    changed: tuple[Citation, ...] = ()
    """Those whose code has changed."""
    source_line: int = 0
    """The line of `source` to show beside it."""

    @property
    def is_current(self) -> bool:
        """Whether all its cited code is as it was."""
        return not self.changed

    @property
    def source(self) -> str:
        """The first cited file, from the project's root. Empty if it cites none."""
        return self.citations[0].path if self.citations else ""

    @property
    def is_contradicted(self) -> bool:
        """Whether the code still shows it false, and nobody has dismissed that."""
        statement = self.statement
        return statement.state is State.CONTRADICTED and self.is_current and not statement.dismissed


def standing_in(
    text: ShownText, statements: Iterable[Statement], code: CitedCode
) -> Iterator[Standing]:
    """Find statements on the page and their citations in the code, as both are today."""
    for statement in statements:
        if not (quote := statement.quote_in(text)):
            continue
        found = {cited: code.find(cited, statement.source_text) for cited in statement.citations}
        citations = tuple(now or cited for cited, now in found.items())
        changed = tuple(cited for cited, now in found.items() if not now)
        line = code.line_of(citations[0], statement.source_text) if citations else 0
        yield Standing(statement, quote, citations, changed, line)
