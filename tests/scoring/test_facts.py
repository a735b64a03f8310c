"""The facts scorer as a whole."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from draft_stability.config.options import DEFAULT_SCORER
from draft_stability.model.verdicts import Verdict
from draft_stability.scoring import shingle
from draft_stability.scoring.facts import score
from draft_stability.scoring.score import Claim
from tests.support.samples import DATA, load
from tests.support.scoring import verdicts_on

RETOLD = [
    "The worker reads its settings at boot. It logs each setting.",
    "At boot, the worker reads the settings and logs each one quietly.",
    "Settings are read by the worker when booting, and each is logged promptly.",
]


def test_facts_is_the_default():
    assert DEFAULT_SCORER == "facts"


def test_the_same_facts_in_other_words_agree():
    result = score(RETOLD, {})
    assert (result.verdict, result.central) == (Verdict.MODEL_DRAFT, 1)
    assert result.wording == shingle.score(RETOLD, {}).stability < 0.1


def test_drafts_on_different_topics_do_not():
    result = score(["Invoices go out by mail.", "Rotate your keys.", "Plugins load lazily."], {})
    assert (result.verdict, result.stability) == (Verdict.HUMAN, 0)


def test_too_few_usable_drafts_are_unmeasured():
    result = score([*RETOLD[:2], ""], {})
    assert (result.verdict, result.stability, result.samples) == (Verdict.UNMEASURED, None, 2)


def test_draft_numbers_count_unusable_drafts_too():
    result = score(["", "Wait 9 s.", "Wait 5 s.", "Wait five seconds."], {})
    assert result.disputes == ((Claim("Wait 5 s.", (3, 4)), Claim("Wait 9 s.", (2,))),)
    assert (result.central, result.why) == (3, "The drafts differ on a claim.")


def test_shingle_names_the_drafts_behind_a_claim():
    result = shingle.score(["wait 9 s", "wait 5 s", "wait 5 s"], {})
    assert result.disputes == ((Claim("5 s", (2, 3)),), (Claim("9 s", (1,)),))
    assert result.central == 2


@pytest.mark.parametrize(
    ("file", "caught", "accused"),
    [("marked.json", 0.97, 0.07), ("plain.json", 0.9, 0.1), ("unseen/marked.json", 0.97, 0.07)],
)
def test_settled_sections_are_told_from_unsettled(file, caught, accused):
    unsettled, settled = (verdicts_on(file, score, truth, None) for truth in (False, True))
    assert unsettled.count(Verdict.HUMAN) >= caught * len(unsettled)
    assert settled.count(Verdict.HUMAN) <= accused * len(settled)
    assert settled.count(Verdict.MODEL_DRAFT) >= 0.6 * len(settled)


def test_a_weak_model_frees_no_unsettled_section():
    assert Verdict.MODEL_DRAFT not in verdicts_on("small-model.json", score, False, None)


def test_the_order_of_drafts_does_not_matter():
    for drafts in load(DATA / "plain.json")["sections"].values():
        a, b = score(drafts, {}), score(drafts[::-1], {})
        assert (a.stability, a.divergent) == (b.stability, b.divergent)
        assert a.open_questions == b.open_questions
        assert drafts[a.central - 1] == drafts[-b.central]


def test_the_hash_seed_does_not_matter():
    program = (
        "import json, sys; from draft_stability.scoring.facts import score;"
        "print(ascii([score(drafts, {}) for drafts in json.load(sys.stdin).values()]))"
    )
    sections = json.dumps(load(DATA / "plain.json")["sections"])
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program],
            input=sections.encode(),
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("piece", ["a", "1", "1,", " ", "`", "open ", "docs say but ", "5 s "])
def test_a_long_line_is_read_to_its_end(piece):
    draft = f"It waits {piece * (10_000 // len(piece))}x.\n\nOPEN: Who sets the limit?"
    assert "Who sets the limit?" in score([draft, *RETOLD], {}).open_questions


PIECES = [*"`(),.:-<>\n 10٣²万", "OPEN:", "not ", "one ", " s", "v2", "```", "http://", "9" * 400]
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(TEXTS, max_size=5), TEXTS)
def test_any_text_can_be_scored(endings, source):
    result = score([f"It waits {ending}." for ending in endings], {"file": source})
    assert result.stability is None or 0 <= result.stability <= 1
