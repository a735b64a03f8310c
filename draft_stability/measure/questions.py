"""The drafts' questions and disputes. One counts only if the section needs it settled."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace

from draft_stability.gate.ownership import SectionStatus
from draft_stability.llm.replies import BackendError, Reply
from draft_stability.llm.spending import estimate_tokens
from draft_stability.measure.material import questions_prompt
from draft_stability.measure.plan import Job
from draft_stability.model.shown import ShownText
from draft_stability.model.verdicts import Verdict
from draft_stability.records.store import Store
from draft_stability.scoring.facts.disputes import summary_of
from draft_stability.scoring.facts.questions import open_questions_in
from draft_stability.scoring.facts.reading import read, topic_of, without_open_lines
from draft_stability.scoring.score import Claim, Score, why_score
from draft_stability.sources.citations import ANSWERS
from draft_stability.sources.lookups import Lines, Lookups
from draft_stability.text.inline import questions_holding
from draft_stability.verify.exchange import Conclusion, Exchange

_LABELS = {"UNNEEDED": False, "REPEATED": False, "SUPPORTED": True, "UNSOURCED": False}
_LONGEST_SECTION = 12_000
# Two drafts ask the same if their questions share this many words, and this much of the shorter.
_SAME_WORDS = 2
_SAME_SHARE = 0.5


class _Inquiry(Exchange):
    """An exchange in which a reply that is not in the form settles nothing."""

    def take(self, reply: Reply) -> Conclusion | BackendError | None:
        ending = super().take(reply)
        return (
            Conclusion([], 0) if isinstance(ending, BackendError) and not reply.cut_off else ending
        )


def inquiry_into(job: Job, questions: Sequence[str], room: int) -> Exchange:
    """Open the exchange in which a model looks up a section's questions."""
    answers = job.status.entry.answers
    body = "\n\n".join(ShownText(job.section).passages(_LONGEST_SECTION))[:_LONGEST_SECTION]
    task = questions_prompt(job.heading, job.brief, body, answers, questions)
    lookups = Lookups(job.files)
    lookups.note_shown(Lines(ANSWERS, 1, len(answers)))
    length = estimate_tokens("\n".join(questions))
    return _Inquiry(
        task, lookups, _LABELS, lambda words: questions_holding(words, questions), room, length
    )


def dispute_question(claims: Sequence[Claim]) -> str:
    """Put the drafts' competing claims as a question."""
    return "Which holds: " + " or ".join(f'"{claim.says}"' for claim in claims) + "?"


def settled_by(result: Conclusion, questions: Sequence[str], disputes: Sequence[str]) -> set[str]:
    """Give the questions that a look-up found answered, needless or asked already.

    A dispute ends only if it is needless. If the code settles it, some draft got it wrong.
    """
    asked = [*questions, *disputes]
    labels: dict[str, set[str]] = {question: set() for question in asked}
    for counted in result.statements:
        meant = questions_holding(counted.text, asked)
        if len(meant) == 1:
            labels[meant[0]].add(counted.label)
    labels[asked[0]].discard("REPEATED")
    closed = (each for each in questions if labels[each] and "UNSOURCED" not in labels[each])
    return {*closed, *(each for each in disputes if labels[each] == {"UNNEEDED"})}


def _each_once(questions: Sequence[str], drafts: Sequence[str]) -> tuple[str, ...]:
    """Drop the questions that reword another draft's. No draft asks one thing twice."""
    asked = [open_questions_in([read(draft, 0)]) for draft in drafts]
    kept: dict[str, tuple[frozenset[str], set[int]]] = {}
    for question in questions:
        topic = topic_of(question)
        askers = {number for number, own in enumerate(asked) if question in own}
        for words, others in kept.values():
            needed = max(_SAME_WORDS, _SAME_SHARE * min(len(topic), len(words)))
            if len(topic & words) >= needed and askers.isdisjoint(others):
                others.update(askers)
                break
        else:
            kept[question] = topic, askers
    return tuple(kept)


def settled_score(
    score: Callable[[Sequence[str]], Score], drafts: Sequence[str], settled: Container[str]
) -> Score:
    """Score drafts as if they had raised only what is still open, and each question once."""
    found = score(drafts)
    if not (found.open_questions or found.disputes):
        return found
    left = [question for question in found.open_questions if question not in settled]
    if found.open_questions and not left:
        found = score([without_open_lines(draft)[0] for draft in drafts])
    disputes = tuple(claims for claims in found.disputes if dispute_question(claims) not in settled)
    if not (left or disputes) and found.stability is not None:
        verdict, why = Verdict.for_score(found.stability), why_score(found.stability)
        found = replace(found, verdict=verdict, why=why)
    return replace(
        found,
        open_questions=_each_once(left, drafts),
        disputes=disputes,
        divergent=tuple(dict.fromkeys(map(summary_of, disputes))),
    )


def best_draft(status: SectionStatus, store: Store) -> str:
    """Give the draft that is most like the others, less its questions. Empty if there is none."""
    draft = store.draft_named(status.entry.central)
    return without_open_lines(draft.text)[0].strip() if draft else ""
