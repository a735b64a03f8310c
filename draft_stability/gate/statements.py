"""What `verify` has found, as far as it still stands. No model is needed to tell."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from draft_stability.model.page import BlockKind
from draft_stability.model.shown import Quote, ShownText
from draft_stability.records.model import Entry, State, Statement
from draft_stability.sources.citations import ANSWERS, Citation, CitedCode
from draft_stability.text.inline import is_quoted_from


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
    is_in_sight: bool = True
    """Whether this checkout has all its cited files, so that a change to them would be seen."""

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

    def holds(self, sentence: str) -> bool:
        """Say whether a sentence is one that the statement's words stand in."""
        return any(
            is_quoted_from(sentence, unit.text)
            and (unit.block.kind is BlockKind.ROW or is_quoted_from(unit.text, sentence))
            for unit in self.quote.units
        )

    def overlaps(self, other: "Standing") -> bool:
        """Say whether two are about the same words, though one may quote more of them."""
        first, second = self.statement.text, other.statement.text
        places = {unit.key for unit in self.quote.units}
        return any(unit.key in places for unit in other.quote.units) and (
            is_quoted_from(first, second) or is_quoted_from(second, first)
        )

    def answers(self, other: "Standing") -> bool:
        """Say whether it shows, from a person's answer, what another could find no source for."""
        return (
            (self.statement.state, other.statement.state) == (State.SUPPORTED, State.UNSOURCED)
            and any(cited.path == ANSWERS for cited in self.citations)
            and self.overlaps(other)
        )


def standing_in(text: ShownText, entry: Entry, code: CitedCode | None = None) -> Iterator[Standing]:
    """Find an entry's statements on the page, and in `code`. Without that, none has changed."""
    for statement in entry.statements:
        if not (quote := statement.quote_in(text)):
            continue
        if statement.state is State.UNSOURCED and (number := entry.vouches_for(statement)):
            answer = (Citation(ANSWERS, number, number),)
            vouched = replace(statement, state=State.SUPPORTED, citations=answer)
            yield Standing(vouched, quote, answer, source_line=number)
        elif code and statement.citations:
            yield _in_code(statement, quote, code)
        else:
            yield Standing(statement, quote, statement.citations)


def _in_code(statement: Statement, quote: Quote, code: CitedCode) -> Standing:
    found = {cited: code.find(cited, statement.source_text) for cited in statement.citations}
    citations = tuple(now or cited for cited, now in found.items())
    changed = tuple(
        cited for cited, now in found.items() if not (now or code.is_out_of_sight(cited))
    )
    line = code.line_of(citations[0], statement.source_text)
    is_in_sight = not any(map(code.is_out_of_sight, statement.citations))
    return Standing(statement, quote, citations, changed, line, is_in_sight)
