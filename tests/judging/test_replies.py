"""Reading a score, or none, from what a judge replies."""

import math

import pytest

from draft_stability.judging.prompts import rating_of
from draft_stability.llm.replies import Reply

READABLE = {
    4: [
        *("4", " 4\n", "4.", "**4**", "`4`", "[[4]]", "(4)", "４", "4.0", "<score>4</score>"),
        *(
            "Score: 4",
            "score=4",
            "**Score:** 4",
            "Score:\n4",
            "Rating - 4",
            "评分：4",
            "Bewertung: 4",
        ),
        *("4/5", "4 / 5", "4 out of 5", "4 out of five stars", "Score: 4/5", "Score (1-5): 4"),
        *('{"score": 4, "reason": "names 2 of 3 steps"}', '```json\n{"score": 4}\n```'),
        *("I would rate it a 4.", "I'd give this a 4 out of 5 because it is clear."),
        *("4 - mostly there", "4 (a small gap)", "4. It names the window of 30 days."),
        *("4\n\nIt gives 2 reasons.", "On a scale of 1 to 5, the score is 4."),
        "<think>Score: 2? No.</think>\n4",
        "1. It names the window.\n2. It is clear.\n\nScore: 4",
        "It does not deserve a score of 5. Final score: 4",
    ],
    1: ["1", "1/5", "1 - not at all", "1 - It never says so.", "It does not, so I give it a 1."],
    5: ["5", "5/5", "Score: 5 (out of 5)"],
    3.5: ["3.5", "Score: 3.5/5"],
}
MISSING = [
    *("", "Yes", "N/A", "I cannot judge this.", "0", "6", "10", "45", "-3", "5.5", "Score: 0/5"),
    *("4/10", "Score: 4 out of 10", "Score: 2 (out of 10)", "Score: 4%", "Score: 3,5/5", "4½"),
    *("On a scale of 1 to 10, I rate it 4.", "Score (0-100): 5", "Score: 2\nScore: 5"),
    *("3-4", "3 or 4", "3–4/5", "3 or 4 out of 5", "Score: 3 to 4", "3, maybe 4", "1-5"),
    *("1, 2, 3, 4, 5", "1. It is short.\n2. It is vague.", "1: Nothing on it.\n2: Touches on it."),
    *("It allows 3 retries.", "The answer is 3 days.", "Only 2 out of 5 steps are named."),
    *("I can't give it a 5.", "It does not merit a score of 5.", "Error: 4", "HTTP 429"),
    *("<think>Score: 4", "<think>Score: 4</think>", "Updated on 4/5/2024"),
]


@pytest.mark.parametrize(
    ("text", "score"), [(text, score) for score, texts in READABLE.items() for text in texts]
)
def test_a_score_is_read(text, score):
    assert rating_of(Reply(text)).score == score


@pytest.mark.parametrize("text", MISSING)
def test_anything_else_is_missing(text):
    assert rating_of(Reply(text)).score is None


@pytest.mark.parametrize(("text", "score"), [("1. First, the text", None), ("4", 4), ("4. It", 4)])
def test_a_list_that_was_cut_off_is_no_score(text, score):
    assert rating_of(Reply(text, cut_off=True)).score == score


def test_a_score_in_the_middle_of_a_cut_off_reply_is_no_score():
    assert rating_of(Reply("Let me see. Score: 4. But wait, the", cut_off=True)).score is None


def odds(**shares):
    return {token.replace("_", " ")[1:]: math.log(share) for token, share in shares.items()}


EVEN = odds(t4=0.5, t5=0.5)


@pytest.mark.parametrize(
    ("text", "tokens", "weighted"),
    [
        ("4", [("4", odds(t4=0.4, t_4=0.2, t2=0.2, tThe=0.2))], 3.5),
        ("5/5", [("5", EVEN), ("5", odds(t5=1))], 4.5),
        ("It has 4 steps. Score: 4", [("4", odds(t4=1)), (" 4", EVEN)], 4.5),
        ("4", [], None),
        ("4/5", [("4/", EVEN)], None),
        ("It has 4 steps.", [("4", EVEN)], None),
    ],
)
def test_the_expectation_is_taken_at_the_scores_own_token(text, tokens, weighted):
    assert rating_of(Reply(text, odds=tokens)).weighted == pytest.approx(weighted)


@pytest.mark.parametrize(
    "unit", [" ", "\n", "1", "1. ", "score ", "(", "<a", "1 (", "not a ", "4/5 ", "\u0301\u0316"]
)
def test_a_long_reply_is_read_to_its_end(unit):
    assert rating_of(Reply(unit * 100_000 + ".\nScore: 4")).score == 4
