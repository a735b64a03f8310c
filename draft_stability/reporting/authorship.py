"""How much of each page agents wrote, and which of their sentences bind. No rule is needed."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from draft_stability.config.codes import Code
from draft_stability.config.options import Options
from draft_stability.evidence.interface import Evidence, Match, Origin
from draft_stability.evidence.search import gather_evidence
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.gate.provenance import edit_by, marked_lines
from draft_stability.gate.review import inquiry_about
from draft_stability.history.agents import agent_commits
from draft_stability.history.checkout import Base
from draft_stability.history.commits import is_shallow, list_commits
from draft_stability.model.findings import Edit, Finding
from draft_stability.model.locate import Locator
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.model.prose import HEADING, Prose
from draft_stability.model.shown import line_at
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records.store import Store
from draft_stability.text.sentences import is_binding, swap_binds
from draft_stability.text.words import words_of
from draft_stability.util.files import work_tree_of
from draft_stability.util.git import GitError

# Statements with these words are listed first, since `is_binding` takes any sentence with a number.
_FIRM_WORDS = re.compile(
    r"\b(?:must|shall|always|never|guarantee\w*|cannot|at (?:most|least)|up to|maximum|minimum"
    r"|limited to|capped|expires?)\b",
    re.IGNORECASE,
)
_QUOTABLE_WORD_COUNTS = range(6, 30)
_ISSUE_NUMBER = re.compile(r"#\d+")
# Fewer words are a label, which states nothing.
_MIN_WORDS = 4


@dataclass(frozen=True)
class History:
    """How much of the git history was read, so that "none found" is not taken for "none"."""

    state: str
    """`read`, `shallow`, `unreadable`, `absent` or `off`."""
    commits: int = 0
    signed: int = 0
    """The commits that an agent signed, whatever files they changed."""
    untraced_pages: int = 0


@dataclass
class PageShare:
    """A page's words of prose, and how many of them the evidence covers."""

    name: str
    path: Path
    words: int = 0
    certain: int = 0
    possible: int = 0
    """Words from squashes, which show only that a model may have written them."""


@dataclass(frozen=True)
class BindingSentence:
    """A limit, guarantee or default that a model wrote or changed."""

    status: SectionStatus
    path: Path
    line: int
    quote: str
    """The whole sentence or row."""
    marked: str
    """The same, with the model's words in brackets."""
    edits: tuple[Edit, ...]
    """How it changed the sentence, if that is mostly another's."""
    origin: Origin

    @property
    def commit(self) -> str:
        """The commit that brought it, if the evidence is one."""
        return self.origin.name if self.origin.agent else ""

    @property
    def row(self) -> Finding:
        """What a report shows of it."""
        kind = "commit" if self.origin.certain else "squash"
        note = f"{kind} {self.commit}" if self.commit else self.origin.description
        statement = f"Changed in {note}." if self.edits else f'"{self.marked}" ({note})'
        edits = tuple(edit._replace(after=self.marked) for edit in self.edits)
        return Finding.of(Code.FOR_REVIEW, self.path, self.line, statement, edits=edits)


@dataclass(frozen=True)
class Authorship:
    """All that the evidence shows of who wrote a site."""

    pages: Sequence[PageShare]
    """Every page. Those with most model text come first."""
    statements: Sequence[BindingSentence]
    """The most telling first."""
    history: History
    is_of_change: bool
    incomplete: Sequence[Page]
    """The pages that lack text which the host could not get."""
    translated_pages: int


class _Covered(NamedTuple):
    """The words of one sentence that one piece of evidence covers."""

    match: Match
    text: str
    words: int


def authorship_of(
    site: Site, statuses: Statuses, store: Store, base: Base | None = None
) -> Authorship:
    """Find the model text in every section. With a base, only the commits since then count."""
    inquiry = inquiry_about(statuses, site.pages, site.paths, site.options, store)
    evidence = gather_evidence(inquiry)
    history, signed = _history(site.paths, site.options, evidence, base)
    commits = signed if base else None
    pages = {name: PageShare(name, page.path) for name, page in site.pages.items()}
    statements: dict[tuple[Path, int, str], BindingSentence] = {}
    locator = Locator()
    for prose in inquiry.targets:
        status, page = statuses[prose.section.key], pages[prose.section.page]
        page.words += len(prose.words)
        matches = _matches(prose, evidence, commits)
        for number, covered in _covered_by_sentence(prose, matches).items():
            _count(page, covered, len(prose.sentence(number).words))
            binding = next(filter(_binds, covered), None)
            if binding and len(words_of(line_at(prose, number))) >= _MIN_WORDS:
                found = _statement(status, prose, number, binding, locator)
                # Several pages may include one file.
                statements.setdefault((found.path, found.line, found.quote), found)
    return Authorship(
        sorted(pages.values(), key=lambda page: (-page.certain, -page.possible, page.name)),
        _most_telling_first(statements.values()),
        history,
        is_of_change=bool(base),
        incomplete=[page for page in site.pages.values() if page.missing],
        translated_pages=len({one.page for one in site.sections() if one.is_translated}),
    )


def _history(
    paths: Paths, options: Options, evidence: Mapping[str, Evidence], base: Base | None
) -> tuple[History, set[str]]:
    """Say whether history was read, and name the agents' commits: all, or those since a base."""
    codes = [report.code for found in evidence.values() for report in found.reports]
    repository = base.repository if base else work_tree_of(paths.docs_dir) or paths.root
    if state := _unread(repository, options, codes):
        return History(state), set()
    try:
        commits = list_commits(repository, f"{base.commit}..HEAD" if base else "HEAD")
    except GitError:  # before the first commit
        return History("absent"), set()
    signed = {commit.name for commit in agent_commits(repository, commits, options).values()}
    return History("read", len(commits), len(signed), codes.count(Code.UNTRACED)), signed


def _unread(repository: Path, options: Options, codes: Container[Code]) -> str:
    """Say why history was not read, or nothing if it was."""
    if not options.git:
        return "off"
    if Code.HISTORY_INCOMPLETE not in codes:
        return "absent" if Code.HISTORY_ABSENT in codes else ""
    with suppress(GitError):
        if is_shallow(repository):
            return "shallow"
    return "unreadable"


def _matches(
    prose: Prose, evidence: Mapping[str, Evidence], commits: Container[str] | None
) -> Iterator[Match]:
    for found in evidence.values():
        for match in found.matches.get(prose.section.key, ()):
            if commits is None or match.origin.name in commits:
                yield match


def _covered_by_sentence(prose: Prose, matches: Iterable[Match]) -> dict[int, list[_Covered]]:
    """Give what covers each sentence, with certain evidence first."""
    covered: dict[int, list[_Covered]] = defaultdict(list)
    for match in sorted(matches, key=lambda match: (not match.origin.certain, -match.words)):
        for number in match.whole:
            if number != HEADING:
                put_in = " ".join(new for _, new in match.swaps)
                text = put_in if match.swaps else match.quote or prose.sentence(number).text
                # An edit that only cut words is still a model's hand on the page.
                covered[number].append(_Covered(match, text, max(1, len(words_of(text)))))
    return covered


def _count(page: PageShare, covered: Sequence[_Covered], length: int) -> None:
    """Add a sentence's covered words to its page. No word counts twice, whatever covers it."""
    certain = min(length, sum(part.words for part in covered if part.match.origin.certain))
    page.certain += certain
    page.possible += min(length, sum(part.words for part in covered)) - certain


def _binds(part: _Covered) -> bool:
    """Say whether the model's own words bind, or took the place of some that did."""
    swaps, text = part.match.swaps, _ISSUE_NUMBER.sub("", part.text)
    return is_binding(text) or any(swap_binds(old, new.lower()) for old, new in swaps)


def _statement(
    status: SectionStatus, prose: Prose, number: int, part: _Covered, locator: Locator
) -> BindingSentence:
    match = part.match
    quote, marked = line_at(prose, number), marked_lines(prose, {number: match})
    edits = (edit_by(match, prose, number),) if match.is_edit else ()
    path, line = locator.find(status.page, prose, number)
    return BindingSentence(status, path, line, quote, marked, edits, match.origin)


def _most_telling_first(statements: Iterable[BindingSentence]) -> list[BindingSentence]:
    """Order statements so that the first few are firm promises, and from different pages."""
    # Within a rank, every page's first statement comes before any page's second.
    seen: Counter[tuple[tuple[bool, ...], str]] = Counter()
    keyed = []
    for statement in statements:
        rank, page = _rank(statement), statement.status.page.name
        seen[rank, page] += 1
        keyed.append(((rank, seen[rank, page]), statement))
    return [statement for _key, statement in sorted(keyed, key=itemgetter(0))]


def _rank(statement: BindingSentence) -> tuple[bool, ...]:
    """Give a sort key: a statement's weak points, the gravest first. False sorts before True."""
    verdict, quote = statement.status.verdict, statement.quote
    is_whole = statement.marked == quote and quote.endswith((".", "。"))
    return (
        not statement.origin.certain,
        verdict is Verdict.EXEMPT,
        not _FIRM_WORDS.search(quote),
        not verdict.protected,
        statement.status.section.is_reference,
        not (is_whole and len(quote.split()) in _QUOTABLE_WORD_COUNTS),
    )
