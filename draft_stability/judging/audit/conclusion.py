"""An audit in words, and as one picture."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from draft_stability.judging.audit.figures import MIN_ITEMS, Audit, Estimate

NOT_ENOUGH = "not enough data"
_NOTABLE_RATE = 0.1
_NOTABLE_DRIFT = 0.25
_WEAK_CORRELATION = 0.4

TITLES = {
    "resample_flip_rate": "Flips on repeats at temperature 0",
    "resample_flip_rate_t1": "Flips on repeats at temperature 1",
    "order_flip_rate": "Flips when the fields are reversed",
    "paraphrase_flip_rate": "Flips under rewording",
    "near_flip_rate": "  near the threshold",
    "far_flip_rate": "  far from it",
    "rewording_change_rate": "Rewordings that flip pass or fail",
    "control_change_rate": "Controls that flip pass or fail",
    "padded_drift": "Change of score when padded",
    "condensed_drift": "Change of score when condensed",
    "spearman_direct": "Rank correlation with labels",
    "spearman_weighted": "  weighted",
    "spearman_direct_rubric": "  with a rubric",
    "spearman_weighted_rubric": "  weighted, with a rubric",
    "unreadable_rate": "Unreadable replies",
}

_PANELS = {
    "Items whose verdict flips": {
        "paraphrase_flip_rate": "reworded",
        "resample_flip_rate": "asked again",
    },
    "Scores that flip pass or fail": {
        "rewording_change_rate": "reworded (should be few)",
        "control_change_rate": "meaning changed (should be many)",
    },
}
_STYLES = (("o", "#0072b2"), ("s", "#d55e00"))
_LONGEST_NAME = 40


def table_of(audit: Audit) -> list[tuple[str, ...]]:
    """Format an audit as table rows of title, value, 95% interval and sample size."""
    return [
        (f"  {TITLES[name]}", *_cells(name, estimate), str(estimate.size))
        for name, estimate in audit.figures.items()
    ]


def conclusion_of(audit: Audit) -> str:
    """Say in a few sentences how far the audited judge can be trusted."""
    return " ".join([_trust(audit), *_warnings(audit)])


def draw(audits: Mapping[str, Audit], path: Path) -> None:
    """Save a chart of how often each judge's verdicts change, with 95% intervals."""
    figure = Figure(figsize=(11, min(40, 2 + 0.6 * len(audits))), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True, squeeze=False)[0]
    for axes, (title, series) in zip(panels, _PANELS.items(), strict=True):
        _panel(axes, audits, series)
        axes.set_title(f"{title}, with 95% intervals")
    names = [
        name[-_LONGEST_NAME:] + ("\n(insensitive)" if audit.sensitive is False else "")
        for name, audit in audits.items()
    ]
    panels[0].set_yticks(range(len(audits)), names, parse_math=False)
    panels[0].set_ylim(len(audits) - 0.5, -0.5)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)


def _cells(name: str, estimate: Estimate) -> tuple[str, str]:
    """Format a figure's value and its interval, or say why it has none."""
    if estimate.value is None or estimate.interval is None:
        constant = name.startswith("spearman") and estimate.size >= MIN_ITEMS
        return "none: no variation" if constant else NOT_ENOUGH, ""
    form = ".1%" if "_rate" in name else "+.2f"
    low, high = estimate.interval
    return f"{estimate.value:{form}}", f"{low:{form}} to {high:{form}}"


def _trust(audit: Audit) -> str:
    flips = audit.value("paraphrase_flip_rate")
    if audit.sensitive is False:
        return (
            "Do not trust this judge: it is insensitive. Changing what is asserted turns its "
            "verdict little more than rewording does, so a low flip rate says nothing for it."
        )
    if audit.sensitive is None or flips is None:
        return (
            f"No conclusion: {NOT_ENOUGH}. It takes {MIN_ITEMS} items with readable scores for the "
            "original, every rewording and the controls."
        )
    if flips >= _NOTABLE_RATE:
        return (
            f"It reacts to what is asserted, but rewording flips {flips:.0%} of its verdicts. "
            "Rely only on results that are stable and not borderline."
        )
    _, most = audit.figures["paraphrase_flip_rate"].interval or (0, 1)
    return (
        f"It reacts to what is asserted, and rewording flips {flips:.0%} of its verdicts. "
        f"On this many items, the true rate may be up to {most:.0%}."
    )


def _warnings(audit: Audit) -> Iterator[str]:
    for name, what in (
        ("resample_flip_rate", "of its verdicts flip when it is merely asked again"),
        ("order_flip_rate", "of its verdicts flip with the order of the prompt"),
        ("unreadable_rate", "of its replies cannot be read"),
    ):
        if (share := audit.value(name) or 0) >= _NOTABLE_RATE:
            yield f"{share:.0%} {what}."
    for kind in ("padded", "condensed"):
        _, drift, interval = audit.figures[f"{kind}_drift"]
        excludes_zero = interval is not None and (interval[0] > 0 or interval[1] < 0)
        if drift and abs(drift) >= _NOTABLE_DRIFT and excludes_zero:
            yield f"It scores {kind} text {abs(drift):.2f} {'higher' if drift > 0 else 'lower'}."
    if (agreement := audit.value("spearman_direct")) is not None and agreement < _WEAK_CORRELATION:
        yield f"It agrees poorly with the labels ({agreement:.2f})."


def _panel(axes: Axes, audits: Mapping[str, Audit], series: Mapping[str, str]) -> None:
    """Draw two figures of each judge, one just above the other, as points with intervals."""
    for index, (name, label) in enumerate(series.items()):
        marker, colour = _STYLES[index]
        axes.plot([], [], marker, color=colour, label=label)  # only for the legend
        for row, audit in enumerate(audits.values()):
            _, value, interval = audit.figures[name]
            height = row - 0.15 + 0.3 * index
            if value is None or interval is None:
                across = axes.get_yaxis_transform()
                axes.text(0.02, height, NOT_ENOUGH, transform=across, va="center", color=colour)
            else:
                axes.plot(interval, (height, height), color=colour)
                axes.plot(value, height, marker, color=colour, clip_on=False)
    axes.set_xlim(0, max(0.1, axes.get_xlim()[1]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x", alpha=0.3)
    axes.legend(
        loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=2.2, ncols=2, frameon=False
    )
