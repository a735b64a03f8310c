"""A page's record. `schemas/record.schema.json` documents each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from functools import cache
from typing import Any

from draft_stability.model.shown import Quote, ShownText
from draft_stability.model.verdicts import Verdict
from draft_stability.records.order import Orders
from draft_stability.scoring.score import Claim
from draft_stability.sources.citations import Citation
from draft_stability.text.inline import statement_key
from draft_stability.util.documents import OneLine


@dataclass(frozen=True)
class Approval:
    """A person's sign-off of a section's text."""

    by: str
    reason: str
    text: str
    """The digest of its words and code. It decides only where the next two are absent."""
    content: str = ""
    """The digest of all that readers get, less punctuation."""
    exact: str = ""
    """The same with punctuation, for a seal."""
    sealed: bool = False
    format: int = 2
    """The record format by whose rules `content` and `exact` were made."""


@dataclass(frozen=True)
class Release:
    """Protection given up on purpose."""

    action: str
    reason: str


@dataclass(frozen=True)
class ScoredWording:
    """One wording of a check, and the judge's score for it."""

    wording: str
    score: float | None = None


@dataclass(frozen=True)
class CheckResult:
    """What a judge made of one assertion about a section."""

    assertion: str
    verdict: str
    score: float
    stable: bool
    margin: float
    method: str
    variants: tuple[ScoredWording, ...]
    judge: str
    judge_id: str
    text: str
    """The digest of the text that was judged."""
    framed: int = 0
    insensitive: bool = False


@dataclass(frozen=True)
class Wording:
    """One wording of a brief, and the verdict of its drafts."""

    brief: str
    verdict: Verdict


@dataclass(frozen=True)
class Phrasing:
    """Disagreement between drafts of one wording of the brief, and of different ones."""

    within: float
    across: float
    across_verdict: Verdict
    wordings: tuple[Wording, ...]

    @property
    def matters(self) -> bool:
        """Whether any wording's verdict differs from that of the mixed drafts."""
        return any(wording.verdict is not self.across_verdict for wording in self.wordings)


@dataclass(frozen=True)
class StoredExcerpt:
    """One definition that a measurement rests on."""

    path: str
    name: str
    digest: str


class State(str, Enum):
    """What the code says of a statement."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSOURCED = "unsourced"


@dataclass(frozen=True)
class Statement:
    """One fact that a section gives its reader, as a model traced it."""

    text: str
    state: State
    context: str = ""
    """The digest of the whole sentences, rows or lines that hold it."""
    citations: tuple[Citation, ...] = ()
    source_text: str = ""
    """The line that contradicts it, with secrets masked."""
    fix: str = ""
    dismissed: str = ""
    """Why a person holds its contradiction to be a false alarm."""

    @property
    def lasts(self) -> bool:
        """Whether a later trace cannot end it, as it asks something of a person."""
        return self.state is not State.SUPPORTED

    def quote_in(self, text: ShownText) -> Quote | None:
        """Find its words in a section, among the same words as when it was traced."""
        quotes = text.quotes(self.text)
        return next((quote for quote in quotes if self.context in ("", quote.context)), None)


@dataclass(frozen=True)
class Answer:
    """An open question that a person has closed."""

    question: str
    reason: str


@dataclass(frozen=True)
class Entry:
    """All that is stored about one section."""

    title: str = ""
    verdict: Verdict | None = None
    latest_verdict: Verdict | None = None
    why: str = ""
    stability: float | None = None
    drifted_from: float | None = None
    wording: float | None = None
    divergent: tuple[str, ...] = ()
    disputes: tuple[tuple[Claim, ...], ...] = ()
    open_questions: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    phrasing: Phrasing | None = None
    scorer: str = ""
    samples: int | None = None
    model: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    excerpts: tuple[StoredExcerpt, ...] = ()
    cited: tuple[Citation, ...] = ()
    """The lines that its trace cited when it was measured."""
    narrowed: bool = False
    inputs: Mapping[str, str] = field(default_factory=dict)
    drafts: tuple[str, ...] = ()
    central: str = ""
    earlier_drafts: tuple[str, ...] = ()
    subheadings: tuple[str, ...] = ()
    fingerprint: str = ""
    checks: tuple[CheckResult, ...] = ()
    statements: tuple[Statement, ...] = ()
    traced: str = ""
    """The digest of the text that `statements` cover whole, if they do."""
    fixes: tuple[str, ...] = ()
    """The text that `verify --fix` wrote, which remains evidence."""
    answers: tuple[Answer, ...] = ()
    approval: Approval | None = None
    moved_from: str = ""
    """The page on which it was approved, if its entry has followed it to another since."""
    sealed_under: str = ""
    """The id of the sealed heading that it stood under when it was approved."""
    releases: tuple[Release, ...] = ()

    @property
    def protected(self) -> bool:
        """Whether its measured verdict protects the section."""
        return self.verdict is not None and self.verdict.protected

    @property
    def in_force(self) -> bool:
        """Whether it holds more than `forget` leaves behind."""
        held = self.verdict, self.approval, self.checks, self.statements, self.answers, self.fixes
        return any(held)

    @property
    def unanswered(self) -> tuple[str, ...]:
        """The open questions that nobody has closed, whatever their markup or letter case."""
        closed = {statement_key(answer.question).lower() for answer in self.answers}
        asked = self.open_questions
        return tuple(each for each in asked if statement_key(each).lower() not in closed)

    def vouches_for(self, statement: Statement) -> int | None:
        """Give the number of a person's answer that names a statement, whatever its markup."""
        key = statement_key(statement.text).lower()
        named = (statement_key(answer.question).lower() for answer in self.answers)
        return next((number for number, each in enumerate(named, 1) if each == key), None)

    @property
    def all_drafts(self) -> tuple[str, ...]:
        """The digests of every measurement's drafts, oldest first."""
        return *self.earlier_drafts, *self.drafts


@dataclass(frozen=True)
class Record:
    """All that is stored about one page, apart from its drafts."""

    sections: Mapping[str, Entry] = field(default_factory=dict)
    outline: tuple[str, ...] = ()
    orders: Orders = ()

    @property
    def all_drafts(self) -> set[str]:
        """The digests of the drafts that any of its entries names."""
        return {name for entry in self.sections.values() for name in entry.all_drafts}


@dataclass(frozen=True)
class Draft:
    """One draft that a model wrote of a section."""

    section: str
    text: str
    quoted: tuple[str, ...] = ()
    """Runs of its words that its sources hold too. They are not the model's."""
    held: tuple[str, ...] = ()
    """Runs of its words that the page already held when it was generated."""


@dataclass(frozen=True)
class Accepted:
    """Sentences of one section that the baseline accepts."""

    page: str
    section: str
    evidence: str
    text: tuple[str, ...]


def as_data(value: Any) -> Any:
    """Give plain data for a file. Fields at their default are left out, to keep files short."""
    if isinstance(value, tuple | list):
        return [as_data(item) for item in value]
    if hasattr(value, "__dataclass_fields__"):
        data = {
            name: as_data(held)
            for name, default in _defaults(value.__class__)
            if (held := getattr(value, name)) not in (default, {})
        }
        return OneLine(data) if isinstance(value, Citation) else data
    if isinstance(value, dict):
        return {key: as_data(item) for key, item in value.items()}
    return value.value if isinstance(value, Enum) else value


@cache
def _defaults(kind: Any) -> list[tuple[str, Any]]:
    return [(item.name, item.default) for item in fields(kind)]
