"""The shingle scorer against what the published script gives."""

from draft_stability.scoring.shingle import score
from tests.support.samples import DATA, load


def test_every_row_is_reproduced():
    drafts = {
        "plain.json": load(DATA / "plain.json")["sections"],
        "claims.json": {row["kind"]: row["drafts"] for row in load(DATA / "claims.json")},
    }

    def row(texts):
        result = score(texts, {})
        found = {"stability": result.stability, "divergent": list(result.divergent)}
        return {**found, "verdict": result.verdict.value}

    found = {file: {name: row(d) for name, d in rows.items()} for file, rows in drafts.items()}
    assert found == load(DATA / "shingle-expected.json")
