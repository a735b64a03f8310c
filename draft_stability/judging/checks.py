"""Running a site's checks, and storing the results in its records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from statistics import fmean

from draft_stability.config.scoring import PASS_THRESHOLD
from draft_stability.gate.assessment import Assessment
from draft_stability.gate.checks import assertions_for
from draft_stability.judging.ensemble import DEFAULT_REWORDINGS, EnsembleResult, combined
from draft_stability.judging.items import Item, controls_for
from draft_stability.judging.prompts import rate
from draft_stability.llm.client import Client
from draft_stability.llm.replies import BackendError, or_raise
from draft_stability.llm.rewording import reword
from draft_stability.llm.spending import CapReached
from draft_stability.model.page import Section
from draft_stability.model.prose import text_digest
from draft_stability.model.site import Site
from draft_stability.records.editor import editing
from draft_stability.records.model import CheckResult, ScoredWording

# Controls must turn a verdict this many times as often as rewordings do.
_SENSITIVE_RATIO = 1.5
# In the flakyjudge study, controls turned 14% to 40% of sound judges' verdicts.
_MIN_CONTROL_SHARE = 0.1


@dataclass(frozen=True)
class Control:
    """How often a judge's verdict changed with an assertion's meaning, and with its wording."""

    control_share: float
    rewording_share: float

    @property
    def sensitive(self) -> bool:
        """Whether the judge reacts to a change of meaning clearly more than to a rewording."""
        is_clearly_more = self.control_share > _SENSITIVE_RATIO * self.rewording_share
        return is_clearly_more and self.control_share >= _MIN_CONTROL_SHARE


@dataclass
class Judgement:
    """The outcome of a run of checks: results, failures and any test of the judge itself."""

    results: dict[Item, EnsembleResult] = field(default_factory=dict)
    failures: dict[Item, str] = field(default_factory=dict)
    control: Control | None = None
    control_failure: str = ""
    """The cap that stopped the control, which leaves the results standing."""


def run_checks(judge: Client, items: Sequence[Item], with_control: bool) -> Judgement:
    """Judge each item under several wordings and, if asked, test the judge with controls.

    A control is an assertion whose meaning is changed, so the verdict should change too.
    """
    others = reword(judge, (item.unit_test for item in items), DEFAULT_REWORDINGS)
    asked = {
        item: [item.asked_as(text) for text in (item.unit_test, *others[item.unit_test].texts)]
        for item in items
    }
    ratings = rate(judge, chain.from_iterable(asked.values()))
    judgement = Judgement()
    for item, questions in asked.items():
        try:
            own = {question: ratings[question] for question in questions}
            judgement.results[item] = combined(own, others[item.unit_test].framed)
        except BackendError as error:
            judgement.failures[item] = str(error)
    if with_control:
        # A dry run has no results, but must still count the controls' calls.
        judged = items if judge.dry_run else list(judgement.results)
        try:
            judgement.control = _run_controls(judge, judged, judgement.results)
        except CapReached as error:
            judgement.control_failure = str(error)
    return judgement


def store_judgement(
    site: Site, judge: Client, sections: Mapping[Item, Section], judgement: Judgement
) -> None:
    """Save check results in the site's records, and drop those of checks that no longer apply."""
    fresh = defaultdict(list)
    for item, result in judgement.results.items():
        fresh[sections[item].key].append(_stored(judge, item, sections[item], result))
    with editing(site) as editor:
        statuses = Assessment.of(site, editor.records).statuses
        earlier = (result for status in statuses.values() for result in status.entry.checks)
        # What a control showed holds for all of a judge's results, until the next control.
        insensitive = any(result.insensitive for result in earlier if result.judge_id == judge.id)
        if judgement.control:
            insensitive = not judgement.control.sensitive
        for key, status in statuses.items():
            known = {result.assertion: result for result in (*status.entry.checks, *fresh[key])}
            wanted = (known[text] for text in assertions_for(status) if text in known)
            results = tuple(
                replace(result, insensitive=insensitive) if result.judge_id == judge.id else result
                for result in wanted
            )
            if results != status.entry.checks:
                editor.put(status.section, replace(editor.entry(status.section), checks=results))


def flips(groups: Iterable[Iterable[float]]) -> list[bool]:
    """Say of each group of scores whether it holds both a pass and a fail."""
    return [len({score > PASS_THRESHOLD for score in group}) > 1 for group in groups]


def _run_controls(
    judge: Client, items: Sequence[Item], results: Mapping[Item, EnsembleResult]
) -> Control | None:
    """Ask the controls, and compare how often they and the rewordings turn a verdict."""
    asked = {
        item: [item.asked_as(assertion) for assertion in controls.values()]
        for item, controls in controls_for(items).items()
    }
    ratings = rate(judge, chain.from_iterable(asked.values()))
    if not results:
        return None
    controlled, reworded = [], []
    for item, result in results.items():
        original, *others = (one.score for one in result.variants if one.score is not None)
        reworded += [(original, score) for score in others]
        scores = (or_raise(ratings[question]).score for question in asked[item])
        controlled += [(original, score) for score in scores if score is not None]
    return Control(fmean(flips(controlled) or [0]), fmean(flips(reworded) or [0]))


def _stored(judge: Client, item: Item, section: Section, result: EnsembleResult) -> CheckResult:
    return CheckResult(
        assertion=item.unit_test,
        verdict=result.verdict,
        score=round(result.score, 3),
        stable=result.stable,
        margin=round(result.margin, 3),
        method=result.method,
        variants=tuple(
            ScoredWording(v.wording, v.score and round(v.score, 3)) for v in result.variants
        ),
        judge=judge.backend.name,
        judge_id=judge.id,
        text=text_digest(section),
        framed=result.framed,
    )
