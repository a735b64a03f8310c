"""`audit --scores` on generated scores, whose figures follow from how they are made."""

import random

import pytest

from draft_stability.judging.audit.figures import audits_of
from draft_stability.judging.audit.scores import read_scores
from tests.support.sites import run_cli

HEADER = ["experiment", "judge", "item", "condition", "repeat", "score", "weighted_score", "label"]


def rows_of(judge, items=20):
    deaf = judge == "deaf"
    for n in range(items):
        calls = [
            *(("noise", "repeat_t0", r, 2 if n < 2 and r == 4 else 4) for r in range(5)),
            ("noise", "order_standard", 0, 4),
            ("noise", "order_reversed", 0, 2 if n < 3 else 4),
            ("wording", "original", 0, 3 if n < 10 else 5),
            ("wording", "formal", 0, 2 if n < (1 if deaf else 5) else 3 if n < 10 else 5),
            ("wording", "casual", 0, "" if deaf and n == 19 else 3 if n < 10 else 5),
            ("wording", "control_negated", 0, 4 if deaf and n else 1),
            ("wording", "control_swapped", 0, 4),
            ("length", "original", 0, 3),
            ("length", "padded", 0, 3 + n % 2),
            ("length", "condensed", 0, 2.75),
        ]
        yield from ([kind, judge, n, *call, "", ""] for kind, *call in calls)
        # Neighbours change places, so every rank is off by one.
        yield ["validity", judge, n, "bare", 0, 1 + (n ^ 1) / 8, 5 - n / 8, n]


TABLE = [HEADER, *rows_of("sound"), *rows_of("deaf")]


def as_csv(table, gap=",", end="\n"):
    return "".join(gap.join(map(str, row)) + end for row in table)


def audit(folder, content, *flags):
    (folder / "s.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return run_cli("audit", "--scores", "s.csv", *flags, cwd=folder)


def test_the_figures(tmp_path):
    judges = audit(tmp_path, as_csv(TABLE), "--format", "json").json["judges"]
    sound, deaf = judges["sound"], judges["deaf"]
    expected = {
        "resample_flip_rate": 2 / 20,
        "order_flip_rate": 3 / 20,
        "paraphrase_flip_rate": 5 / 20,
        "near_flip_rate": 5 / 10,
        "far_flip_rate": 0,
        "control_ratio": (20 / 40) / (5 / 40),
        "padded_drift": 0.5,
        "condensed_drift": -0.25,
        "spearman_direct": 1 - 6 * 20 / (20 * (20**2 - 1)),
        "spearman_weighted": -1,
        "spearman_direct_rubric": None,
    }
    assert {name: sound[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    # Wilson's interval for 5 of 20, and 0.5 ± 2.093 × 0.513 / √20.
    assert sound["intervals"]["paraphrase_flip_rate"] == pytest.approx([0.112, 0.469], abs=1e-3)
    assert sound["intervals"]["padded_drift"] == pytest.approx([0.26, 0.74], abs=1e-3)
    assert "flips 25%" in sound["conclusion"]
    assert deaf["paraphrase_flip_rate"] == pytest.approx(1 / 19, abs=1e-4)
    assert deaf["control_ratio"] == pytest.approx(39 / 40)
    assert (sound["sensitive"], deaf["sensitive"]) == (True, False)
    assert deaf["conclusion"].startswith("Do not trust")


VARIANTS = {
    "shuffled": as_csv([HEADER, *random.Random(1).sample(TABLE[1:], len(TABLE) - 1)]),
    "BOM and CRLF": "\ufeff" + as_csv(TABLE, end="\r\n"),
    "CR": as_csv(TABLE, end="\r"),
    "decimal commas": as_csv(TABLE, ";").replace(".", ","),
    "sep line": "sep=;\n" + as_csv(TABLE, ";"),
    "tabs": as_csv(TABLE, "\t"),
    "quoted": as_csv([f'"{cell}"'.replace(".", ",") for cell in row] for row in TABLE),
    "reordered": as_csv(row[::-1] for row in TABLE),
    "upper case": as_csv([[name.upper().replace("_", " ") for name in HEADER], *TABLE[1:]]),
    "blank rows": ",,,\n\n" + as_csv(TABLE, end="\n,,,,,,,\n\n"),
    "more columns": as_csv([*row, "note", ""] for row in TABLE),
    "rows twice": as_csv(TABLE + TABLE[1:]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_spreadsheets_file_gives_the_same(tmp_path, variant):
    def figures(text):
        (tmp_path / "s.csv").write_bytes(text.encode())
        return list(audits_of(read_scores(tmp_path / "s.csv")).items())

    assert figures(VARIANTS[variant]) == figures(as_csv(TABLE))


HEAD = as_csv([HEADER])
BAD = {
    "not UTF-8": as_csv(TABLE, "\t").encode("utf-16"),
    "not enough data": HEAD,
    "first row": "",
    "once: score": HEAD.replace(",score", ""),
    "once: label": HEAD.replace("label", "label,Label"),
    "s.csv:2: score: expected a number": HEAD + "noise,j,1,repeat_t0,0,04-May,,",
    "from 1 to 5, not '7'": HEAD + "noise,j,1,repeat_t0,0,7,,",
    "Did you mean": HEAD + "nose,j,1,repeat_t0,0,4,,",
    "decimal comma": HEAD + "validity,j,1,bare,0,4,4,25,3",
    "same call": HEAD + "noise,j,1,repeat_t0,0,4,,\nnoise,j,1,repeat_t0,0,2,,",
    "not valid CSV": HEAD + 'noise,"j,1',
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_gives_its_cause(tmp_path, cause):
    result = audit(tmp_path, BAD[cause])
    assert (result.code, cause in result.stderr) == (2, True), result.output


@pytest.mark.parametrize("flags", [("--dry-run",), ("docs",), ("--out", "s.csv")])
def test_flags_that_cannot_work_are_refused(tmp_path, flags):
    assert audit(tmp_path, as_csv(TABLE), *flags).code == 2


def test_too_few_items_give_no_figure(tmp_path):
    result = audit(tmp_path, as_csv([HEADER, *rows_of("sound", 9)]), "--format", "json")
    found = result.json["judges"]["sound"]
    assert "not enough data" in found["conclusion"]
    assert {name for name, value in found.items() if value is not None} == {
        "conclusion",
        "counts",
        "intervals",
    }
