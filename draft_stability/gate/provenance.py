"""Model-written text in sections that a person must write."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from draft_stability.evidence.model import Match, Origin, Swaps
from draft_stability.findings import Code, Finding, command_for
from draft_stability.gate.binding import is_binding, swap_binds
from draft_stability.gate.ownership import Standing
from draft_stability.sections.locate import Locator
from draft_stability.sections.prose import Prose
from draft_stability.sections.words import clusters
from draft_stability.site import Site
from draft_stability.verdicts import Verdict

DECLARATION = Origin("declared", "text declared as `written_by: model`")
_QUOTE_LENGTH = 200
_MAX_SWAPS_NAMED = 3


@dataclass(frozen=True)
class Accusation:
    """The sentences of a section that one piece of evidence shows a model wrote."""

    standing: Standing
    prose: Prose
    origin: Origin
    sentences: tuple[int, ...]
    swaps: Mapping[int, Swaps]

    @property
    def code(self) -> Code:
        if self.origin is DECLARATION:
            return Code.DECLARED_MODEL_TEXT
        if self.origin.squash:
            return Code.SQUASHED_MODEL_TEXT
        human = self.standing.verdict is Verdict.HUMAN
        return Code.MODEL_TEXT if human else Code.MODEL_BINDING_SENTENCE


def is_guarded(standing: Standing) -> bool:
    return standing.verdict.protected and standing.approval is None


def accuse(standing: Standing, prose: Prose, matches: Iterable[Match]) -> Iterator[Accusation]:
    if standing.settings.written_by == "model":
        everything = tuple(range(len(prose.sentences)))
        matches = [*matches, Match(DECLARATION, everything, everything)]
    by_origin: dict[Origin, dict[int, Swaps]] = defaultdict(dict)
    # The closest first, which is then named where several cover the same sentences.
    for match in sorted(matches, key=lambda match: -match.words):
        for number in _offending(standing, prose, match):
            by_origin[match.origin][number] = match.swaps
    for origin, swaps in by_origin.items():
        yield Accusation(standing, prose, origin, tuple(sorted(swaps)), swaps)


def _offending(standing: Standing, prose: Prose, match: Match) -> Iterable[int]:
    if standing.verdict is Verdict.HUMAN:
        return match.sentences
    was_binding = any(swap_binds(old, new) for old, new in match.swaps)
    return (n for n in match.whole if was_binding or is_binding(prose.sentence(n).text))


def report(site: Site, accusations: Sequence[Accusation], locator: Locator) -> Iterator[Finding]:
    """One finding for each passage of a section, naming the evidence that covers most of it."""
    reported: set[int] = set()
    for accusation in sorted(
        accusations, key=lambda found: (found.origin.squash, -len(found.sentences))
    ):
        fresh = [number for number in accusation.sentences if number not in reported]
        reported.update(fresh)
        for passage in clusters(fresh, reach=1):
            yield _finding(site, accusation, passage, locator)


def _finding(site: Site, accusation: Accusation, passage: list[int], locator: Locator) -> Finding:
    section = accusation.standing.section
    page, squash = site.pages[section.page], accusation.origin.squash
    sentences = [accusation.prose.sentence(number) for number in passage]
    quote = " ".join(sentence.text for sentence in sentences)
    if len(quote) > _QUOTE_LENGTH:
        quote = f"{quote[:_QUOTE_LENGTH].rstrip()}…"
    verdict = accusation.standing.verdict
    what = "text" if verdict is Verdict.HUMAN else "limit, guarantee or default"
    message = (
        f"{'Possibly model' if squash else 'Model'}-written {what} in the {verdict.short} section "
        f"'{section.name}': \"{quote}\" "
        f"Evidence: {accusation.origin.description}. {_remedy(accusation, passage)}, "
        "or have a person sign it off: "
        f"{command_for('approve', page.path, section.id)} --by NAME --reason TEXT"
    )
    path, line = locator.find(page, section, sentences[0])
    notice = squash and site.options.squashes == "notice"
    return Finding(accusation.code, path, line, message, section.id, notice)


def _remedy(accusation: Accusation, passage: Sequence[int]) -> str:
    if accusation.origin is DECLARATION:
        return "Rewrite it in your own words and remove the declaration"
    swaps = dict.fromkeys(swap for number in passage for swap in accusation.swaps[number])
    if len(swaps) > _MAX_SWAPS_NAMED or not all(accusation.swaps[number] for number in passage):
        return "Rewrite it in your own words"
    named = " and ".join(_swap_in_words(old, new) for old, new in swaps)
    return f"It {named}. Put that back"


def _swap_in_words(old: str, new: str) -> str:
    if old and new:
        return f"changed '{old}' to '{new}'"
    return f"added '{new}'" if new else f"cut '{old}'"
