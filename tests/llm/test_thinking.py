import pytest

from draft_stability.llm.replies import without_reasoning

ANSWER = "Parcels wait for `14` days."
HARMONY = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>"


@pytest.mark.parametrize(
    "thinking",
    ["", "<think>Hm.</think>", "Say `3`?\n</think>\n", "[THINK]Hm.[/THINK]", HARMONY],
)
@pytest.mark.parametrize("ending", ["", "<|return|>"])
def test_only_the_answer_is_kept(thinking, ending):
    assert without_reasoning(thinking + ANSWER + ending) == ANSWER


@pytest.mark.parametrize("text", ["<think>Hm, so", "<|channel|>analysis<|message|>Hm.<|end|>"])
def test_thinking_that_never_ends_leaves_nothing(text):
    assert without_reasoning(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Text between `<think>` and `</think>` is dropped.",
        "A reply looks so:\n\n```text\n<think>Hm.</think>\nYes.\n```\n\nIt is split.",
        "PAGE: It ends at the tag.\nSOURCE: TAGS = ('<think>', '</think>')",
    ],
)
def test_an_answer_may_name_the_tags(text):
    assert without_reasoning(text) == without_reasoning(f"Hm.</think>{text}") == text
