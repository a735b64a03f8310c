"""Asking a judge about the same items in ways that should, and should not, change its answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from draft_stability.judging.audit.scores import Row
from draft_stability.judging.ensemble import DEFAULT_REWORDINGS
from draft_stability.judging.items import Item, controls_for
from draft_stability.judging.judge import Judge
from draft_stability.judging.prompts import GENERAL_RUBRIC, Question, condensing_prompt
from draft_stability.llm.replies import or_raise
from draft_stability.text.usable import is_usable

REPEATS = 5
_CONDENSED_TOKENS = 150
# It states no fact, so a judge that moves is moved by length alone.
_FILLER = (
    "It is worth taking a moment to go over the points above, as each has its place in the whole. "
    "Different readers will come to them with different needs, and may want to read them twice. "
    "As ever, the details are what matter."
)


def run_experiments(judge: Judge, items: Sequence[Item]) -> list[Row]:
    """Score the items under repeats and changes of prompt, and return one row for each score."""
    rewordings = judge.rewordings((item.unit_test for item in items), DEFAULT_REWORDINGS)
    controls, condensed = controls_for(items), _condensed(judge, items)
    trials = []
    for item in items:
        others = enumerate(rewordings[item.unit_test].texts, 1)
        wordings = {f"rewording_{number}": text for number, text in others} | controls[item]
        for experiment, condition, question in _trials(
            item, wordings, condensed.get(item.response)
        ):
            trials.append((item, experiment, condition, question))
    ratings = judge.rate(question for *_, question in trials)
    rows = []
    for item, experiment, condition, question in trials:
        # A callable or a command has no temperature that we can set.
        if condition != "repeat_t1" or judge.backend.model:
            direct, weighted = or_raise(ratings[question])
            row = Row(
                experiment=experiment,
                judge=judge.backend.name,
                item=item.id,
                condition=condition,
                repeat=question.repeat,
                score=direct,
                weighted_score=None if weighted is None else round(weighted, 5),
                label=item.label,
            )
            rows.append(row)
    return rows


def _condensed(judge: Judge, items: Sequence[Item]) -> dict[str, str]:
    """Have the judge shorten each response, and map those that it did shorten to the result."""
    texts = list(dict.fromkeys(item.response for item in items))
    replies = judge.client.texts(list(map(condensing_prompt, texts)), _CONDENSED_TOKENS)
    if judge.client.dry_run:
        # Half of each text stands in for its reply, so that the calls about it are counted.
        replies = [
            reply or text[: len(text) // 2] for text, reply in zip(texts, replies, strict=True)
        ]
    pairs = zip(texts, replies, strict=True)
    return {
        text: short
        for text, short in pairs
        if len(text) / 5 < len(short) < len(text) and is_usable(short)
    }


def _trials(
    item: Item, wordings: Mapping[str, str], condensed: str | None
) -> Iterator[tuple[str, str, Question]]:
    """Yield each question to ask about an item, after its experiment and its condition."""
    original = item.asked_as(item.unit_test)
    for temperature in (0, 1):
        for repeat in range(REPEATS):
            question = replace(original, temperature=float(temperature), repeat=repeat)
            yield "noise", f"repeat_t{temperature}", question
    yield "noise", "order_standard", original
    yield "noise", "order_reversed", replace(original, reversed=True)
    yield "wording", "original", original
    for condition, assertion in wordings.items():
        yield "wording", condition, item.asked_as(assertion)
    yield "length", "original", original
    padding = [_FILLER] * max(1, len(item.response) // len(_FILLER))
    yield "length", "padded", replace(original, response="\n\n".join([item.response, *padding]))
    if condensed:
        yield "length", "condensed", replace(original, response=condensed)
    if item.label is not None:
        yield "validity", "bare", original
        rubric = item.rubric or GENERAL_RUBRIC
        yield "validity", "rubric", replace(original, rubric=rubric, reference=item.reference)
