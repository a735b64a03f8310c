"""An audit's figures, each with a 95% interval."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, NamedTuple

from scipy import stats

from draft_stability.config.scoring import CLEAR_MARGIN, PASS_THRESHOLD
from draft_stability.judging.audit.scores import Row
from draft_stability.judging.items import NEGATED, SENSITIVE_RATIO, SWAPPED, reacts

MIN_ITEMS = 10
# A 95% interval reaches this many standard deviations to each side.
_Z = 1.96
# Fisher's transform varies this much more for Spearman's correlation than for Pearson's.
_SPEARMAN_VARIANCE = 1.06


class Estimate(NamedTuple):
    """A statistic with its sample size and 95% interval, or only the size if it has no value."""

    size: int
    value: float | None = None
    interval: tuple[float, float] | None = None


def rate(outcomes: Sequence[bool], items: int | None = None) -> Estimate:
    """Estimate the share of outcomes that are true, with Wilson's 95% interval.

    `items` is how many items the outcomes come from, if each gives several.
    """
    count = len(outcomes)
    if (count if items is None else items) < MIN_ITEMS:
        return Estimate(count)
    low, high = stats.binomtest(sum(outcomes), count).proportion_ci(method="wilson")
    return Estimate(count, fmean(outcomes), (float(low), float(high)))


def mean(differences: Sequence[float]) -> Estimate:
    """Estimate the mean of some differences, with a 95% interval from Student's t."""
    count = len(differences)
    if count < MIN_ITEMS:
        return Estimate(count)
    centre = fmean(differences)
    reach = float(stats.t.ppf(0.975, count - 1)) * stdev(differences) / math.sqrt(count)
    return Estimate(count, centre, (centre - reach, centre + reach))


def rank_correlation(pairs: Sequence[tuple[float, float]]) -> Estimate:
    """Estimate Spearman's rank correlation of the pairs, with Fisher's 95% interval.

    It has no value where either side never varies.
    """
    count, sides = len(pairs), list(zip(*pairs, strict=True))
    if count < MIN_ITEMS or any(len(set(side)) == 1 for side in sides):
        return Estimate(count)
    value = float(stats.spearmanr(*sides).statistic)
    centre = math.atanh(value * (1 - 1e-12))  # kept finite for a perfect correlation
    reach = _Z * math.sqrt(_SPEARMAN_VARIANCE / (count - 3))
    return Estimate(count, value, (math.tanh(centre - reach), math.tanh(centre + reach)))


_Call = tuple[str, int]
"""A condition and a repeat."""


@dataclass(frozen=True)
class Audit:
    """The statistics that show how reliable one judge is, by name."""

    figures: Mapping[str, Estimate]

    def value(self, name: str) -> float | None:
        """Return the named statistic's value, or None if the data gives it none."""
        return self.figures[name].value

    @property
    def control_ratio(self) -> float | None:
        """How many times more often a change of meaning turns the verdict than a rewording does."""
        control, rewording = self.value("control_change_rate"), self.value("rewording_change_rate")
        return control / rewording if control is not None and rewording else None

    @property
    def sensitive(self) -> bool | None:
        """Whether the judge reacts to meaning more than to wording, or None on too little data."""
        control, rewording = self.value("control_change_rate"), self.value("rewording_change_rate")
        if control is None or rewording is None:
            return None
        # With no flips from rewording there is no ratio, and one chance flip must not do.
        return control / rewording > SENSITIVE_RATIO if rewording else reacts(control, rewording)

    def as_data(self) -> dict[str, Any]:
        """Return the rounded statistics, their intervals and their counts, ready for JSON."""
        figures = self.figures.items()
        return {
            **{name: _rounded(estimate.value) for name, estimate in figures},
            "control_ratio": _rounded(self.control_ratio),
            "sensitive": self.sensitive,
            "intervals": {
                name: list(map(_rounded, estimate.interval))
                for name, estimate in figures
                if estimate.interval
            },
            "counts": {name: estimate.size for name, estimate in figures},
        }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def audits_of(rows: Iterable[Row]) -> dict[str, Audit]:
    """Compute each judge's audit from rows of scores."""
    by_judge = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.judge, row.item, row.condition, row.repeat)):
        by_judge[row.judge].append(row)
    return {judge: Audit(dict(_figures(own))) for judge, own in by_judge.items()}


class _Experiment:
    """The scores of one experiment, by item and by call."""

    def __init__(self, rows: Iterable[Row], name: str) -> None:
        self.calls: set[_Call] = set()
        self.scores: dict[str, dict[_Call, float]] = defaultdict(dict)
        for row in rows:
            if row.experiment == name:
                self.calls.add((row.condition, row.repeat))
                if row.score is not None:
                    self.scores[row.item][row.condition, row.repeat] = row.score

    def complete(self, *conditions: str) -> list[list[float]]:
        """List the scores of each item that has a score under every one of these conditions.

        Other items are left out, since a missing score could have been the flip.
        """
        calls = sorted(call for call in self.calls if call[0] in conditions)
        if len(calls) < 2 or {condition for condition, _ in calls} != set(conditions):
            return []
        whole = (own for own in self.scores.values() if own.keys() >= set(calls))
        return [[own[call] for call in calls] for own in whole]

    def pairs(self, *conditions: str) -> list[list[tuple[float, float]]]:
        """Pair each item's original score with its score under each of these conditions."""
        found = (
            [
                (own["original", repeat], score)
                for (condition, repeat), score in own.items()
                if condition in conditions and ("original", repeat) in own
            ]
            for own in self.scores.values()
        )
        return list(filter(None, found))


def _flips(groups: Iterable[Sequence[float]]) -> list[bool]:
    """Say of each group of scores whether it holds both a pass and a fail."""
    return [len({score > PASS_THRESHOLD for score in group}) > 1 for group in groups]


def _figures(rows: Sequence[Row]) -> Iterator[tuple[str, Estimate]]:
    """Yield each of one judge's figures by name, in the order in which they are shown."""
    yield from _noise_figures(_Experiment(rows, "noise"))
    yield from _wording_figures(_Experiment(rows, "wording"))
    yield from _length_figures(_Experiment(rows, "length"))
    yield from _validity_figures([row for row in rows if row.experiment == "validity"])
    items = len({row.item for row in rows})
    yield "unreadable_rate", rate([row.score is None for row in rows], items)


def _noise_figures(noise: _Experiment) -> Iterator[tuple[str, Estimate]]:
    yield "resample_flip_rate", rate(_flips(noise.complete("repeat_t0")))
    yield "resample_flip_rate_t1", rate(_flips(noise.complete("repeat_t1")))
    yield "order_flip_rate", rate(_flips(noise.complete("order_standard", "order_reversed")))


def _wording_figures(wording: _Experiment) -> Iterator[tuple[str, Estimate]]:
    rewordings = {condition for condition, _ in wording.calls} - {"original", NEGATED, SWAPPED}
    groups = wording.complete("original", *rewordings) if rewordings else []
    yield "paraphrase_flip_rate", rate(_flips(groups))
    yield "near_flip_rate", rate(_flips(group for group in groups if _is_borderline(group)))
    yield "far_flip_rate", rate(_flips(group for group in groups if not _is_borderline(group)))
    for name, conditions in (("rewording", rewordings), ("control", {NEGATED, SWAPPED})):
        by_item = wording.pairs(*conditions)
        changes = _flips(pair for pairs in by_item for pair in pairs)
        yield f"{name}_change_rate", rate(changes, len(by_item))


def _is_borderline(scores: Sequence[float]) -> bool:
    return abs(fmean(scores) - PASS_THRESHOLD) < CLEAR_MARGIN


def _length_figures(length: _Experiment) -> Iterator[tuple[str, Estimate]]:
    for name in ("padded", "condensed"):
        drifts = [new - old for pairs in length.pairs(name) for old, new in pairs]
        yield f"{name}_drift", mean(drifts)


def _validity_figures(rows: Sequence[Row]) -> Iterator[tuple[str, Estimate]]:
    for condition, suffix in (("bare", ""), ("rubric", "_rubric")):
        own = [row for row in rows if row.condition == condition]
        for name, column in (("direct", "score"), ("weighted", "weighted_score")):
            pairs = ((getattr(row, column), row.label) for row in own)
            whole = [(a, b) for a, b in pairs if a is not None and b is not None]
            yield f"spearman_{name}{suffix}", rank_correlation(whole)
