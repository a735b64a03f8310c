"""An audit's figures, each with a 95% interval."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, NamedTuple

from scipy import stats

from draft_stability.config.scoring import CLEAR_MARGIN, PASS_THRESHOLD
from draft_stability.judging.audit.scores import Row
from draft_stability.judging.checks import Control, flips
from draft_stability.judging.items import NEGATED, SWAPPED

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


@dataclass(frozen=True)
class Audit:
    """The statistics that show how reliable one judge is, by name."""

    figures: Mapping[str, Estimate]

    def value(self, name: str) -> float | None:
        """Return the named statistic's value, or None if the data gives it none."""
        return self.figures[name].value

    @property
    def sensitive(self) -> bool | None:
        """Whether the judge reacts to meaning more than to wording, or None on too little data."""
        control, rewording = self.value("control_change_rate"), self.value("rewording_change_rate")
        if control is None or rewording is None:
            return None
        return Control(control, rewording).sensitive

    def as_data(self) -> dict[str, Any]:
        """Return the rounded statistics, their intervals and their counts, ready for JSON."""
        control, rewording = self.value("control_change_rate"), self.value("rewording_change_rate")
        ratio = control / rewording if control is not None and rewording else None
        intervals = {name: one.interval for name, one in self.figures.items() if one.interval}
        return {
            **{name: _rounded(one.value) for name, one in self.figures.items()},
            "control_ratio": _rounded(ratio),
            "sensitive": self.sensitive,
            "intervals": {name: list(map(_rounded, ends)) for name, ends in intervals.items()},
            "counts": {name: one.size for name, one in self.figures.items()},
        }


def audits_of(rows: Iterable[Row]) -> dict[str, Audit]:
    """Compute each judge's audit from rows of scores."""
    by_judge = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.judge, row.item, row.condition, row.repeat)):
        by_judge[row.judge].append(row)
    return {judge: Audit(dict(_figures(own))) for judge, own in by_judge.items()}


def _figures(rows: Sequence[Row]) -> Iterator[tuple[str, Estimate]]:
    """Yield each of one judge's figures by name, in the order in which they are shown."""
    noise, wording, length, validity = (
        [row for row in rows if row.experiment == name]
        for name in ("noise", "wording", "length", "validity")
    )
    yield "resample_flip_rate", _rate(flips(_complete(noise, {"repeat_t0"})))
    yield "resample_flip_rate_t1", _rate(flips(_complete(noise, {"repeat_t1"})))
    yield "order_flip_rate", _rate(flips(_complete(noise, {"order_standard", "order_reversed"})))
    rewordings = {row.condition for row in wording} - {"original", NEGATED, SWAPPED}
    groups = _complete(wording, {"original", *rewordings}) if rewordings else []
    near = [group for group in groups if abs(fmean(group) - PASS_THRESHOLD) < CLEAR_MARGIN]
    far = [group for group in groups if abs(fmean(group) - PASS_THRESHOLD) >= CLEAR_MARGIN]
    for name, chosen in (("paraphrase", groups), ("near", near), ("far", far)):
        yield f"{name}_flip_rate", _rate(flips(chosen))
    for name, conditions in (("rewording", rewordings), ("control", {NEGATED, SWAPPED})):
        pairs = _with_originals(wording, conditions)
        yield f"{name}_change_rate", _rate(flips(pairs.values()), {row.item for row in pairs})
    for name in ("padded", "condensed"):
        drifts = [new - old for old, new in _with_originals(length, {name}).values()]
        yield f"{name}_drift", _mean(drifts)
    for condition, suffix in (("bare", ""), ("rubric", "_rubric")):
        own = [row for row in validity if row.condition == condition]
        for name, column in (("direct", "score"), ("weighted", "weighted_score")):
            labelled = ((getattr(row, column), row.label) for row in own)
            whole = [(a, b) for a, b in labelled if a is not None and b is not None]
            yield f"spearman_{name}{suffix}", _rank_correlation(whole)
    yield "unreadable_rate", _rate([row.score is None for row in rows], {row.item for row in rows})


def _complete(rows: Sequence[Row], conditions: set[str]) -> list[list[float]]:
    """List the scores of each item that has one for every call under these conditions.

    Other items are left out, since a missing score could have been the flip.
    """
    calls = {(row.condition, row.repeat) for row in rows if row.condition in conditions}
    if len(calls) < 2 or {condition for condition, _ in calls} != conditions:
        return []
    by_item = defaultdict(list)
    for row in rows:
        if row.condition in conditions and row.score is not None:
            by_item[row.item].append(row.score)
    return [scores for scores in by_item.values() if len(scores) == len(calls)]


def _with_originals(rows: Sequence[Row], conditions: set[str]) -> dict[Row, tuple[float, float]]:
    """Give each row under these conditions its item's original score, and its own."""
    originals = {(row.item, row.repeat): row.score for row in rows if row.condition == "original"}
    return {
        row: (original, row.score)
        for row in rows
        if row.condition in conditions and row.score is not None
        if (original := originals.get((row.item, row.repeat))) is not None
    }


def _rate(outcomes: Sequence[bool], items: Sized | None = None) -> Estimate:
    """Estimate the share of outcomes that are true, with Wilson's 95% interval.

    `items` are those that the outcomes come from, if each gives several.
    """
    count = len(outcomes)
    if len(outcomes if items is None else items) < MIN_ITEMS:
        return Estimate(count)
    low, high = stats.binomtest(sum(outcomes), count).proportion_ci(method="wilson")
    return Estimate(count, fmean(outcomes), (float(low), float(high)))


def _mean(differences: Sequence[float]) -> Estimate:
    """Estimate the mean of some differences, with a 95% interval from Student's t."""
    count = len(differences)
    if count < MIN_ITEMS:
        return Estimate(count)
    centre = fmean(differences)
    reach = float(stats.t.ppf(0.975, count - 1)) * stdev(differences) / math.sqrt(count)
    return Estimate(count, centre, (centre - reach, centre + reach))


def _rank_correlation(pairs: Sequence[tuple[float, float]]) -> Estimate:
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


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
