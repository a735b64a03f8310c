"""What a verdict asks of people, and what a model's draft may still contribute."""

from draft_stability.gate.ownership import SectionStatus
from draft_stability.model.verdicts import Verdict
from draft_stability.text.binding import is_binding
from draft_stability.text.inline import plain
from draft_stability.text.markup import scan
from draft_stability.text.sentences import split_sentences

ASSIGNMENTS = {
    Verdict.HUMAN: "A person writes it.",
    Verdict.MODEL_OUTLINE: (
        "A model may outline it. A person writes every limit, guarantee and default."
    ),
    Verdict.MODEL_DRAFT: "A model may draft it. A person reviews and approves.",
    Verdict.UNMEASURED: "None yet. With `sources` set, run `draft-stability measure`.",
    Verdict.EXEMPT: "None: it is exempt.",
}
GAP = "[A person writes this: a limit, guarantee or default.]"


def binds(status: SectionStatus, sentence: str) -> bool:
    """Say whether a sentence is a person's to write, in a section that `has_binding_text`."""
    is_outlined = status.verdict.protected and is_binding(sentence)
    return is_outlined or is_unsourced(status, sentence)


def is_unsourced(status: SectionStatus, sentence: str) -> bool:
    """Say whether a sentence states what nothing in the code or in people's answers supports."""
    return any(standing.holds(sentence) for standing in status.unsourced)


def outline_of(draft: str) -> str:
    """Replace each binding sentence of a draft with a gap. Headings, lists and code stay."""
    lines: list[str | None] = list(draft.split("\n"))
    for block in scan(draft):
        sentences = split_sentences(block.text)
        if block.heading or not any(is_binding(plain(sentence)) for sentence in sentences):
            continue
        kept = [GAP if is_binding(plain(s)) else " ".join(s.split()) for s in sentences]
        first, *rest = block.text.split("\n")
        start = block.line - 1
        marker = str(lines[start]).partition(first)[0]
        text = f"| {GAP} |" if first.startswith("|") else " ".join(kept)
        # None holds the place of a joined line, so that later blocks keep their line numbers.
        lines[start : start + 1 + len(rest)] = [marker + text, *[None] * len(rest)]
    return "\n".join(line for line in lines if line is not None)
