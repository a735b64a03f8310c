"""A scorer's verdicts on the labelled sample sections."""

from draft_stability.model.verdicts import Verdict
from draft_stability.scoring import Scorer
from tests.support.samples import DATA, load


def verdicts_on(file: str, score: Scorer, settled: bool, half: int | None) -> list[Verdict]:
    """Score a file's settled or unsettled sections. `half`, 0 or 1, takes every other one."""
    cases, data = load((DATA / file).with_name("cases.json")), load(DATA / file)
    names = sorted(cases) if half is None else sorted(cases)[half::2]
    return [
        score(data["sections"][name], data["sources"][name]).verdict
        for name in names
        if name in data["sections"] and (cases[name]["truth"] == "settled") == settled
    ]
