"""The five verdicts, and the scores that lead to them."""

from enum import Enum

from draft_stability.config.scoring import DRAFT_CUT, OUTLINE_CUT


class Verdict(Enum):
    """Who may write a section. The values are those that records and JSON hold."""

    HUMAN = "HUMAN"
    MODEL_OUTLINE = "MODEL-OUTLINE / HUMAN-NORMATIVE"
    MODEL_DRAFT = "MODEL-DRAFT / HUMAN-APPROVE"
    UNMEASURED = "UNMEASURED"
    EXEMPT = "EXEMPT"

    @classmethod
    def for_score(cls, score: float) -> "Verdict":
        """Give the verdict that a score alone leads to."""
        if score >= DRAFT_CUT:
            return cls.MODEL_DRAFT
        return cls.MODEL_OUTLINE if score >= OUTLINE_CUT else cls.HUMAN

    @property
    def short(self) -> str:
        """Its name in messages, such as MODEL-DRAFT."""
        return self.value.partition(" ")[0]

    @property
    def slug(self) -> str:
        """Its name in HTML, such as model-draft."""
        return self.short.lower()

    @property
    def protected(self) -> bool:
        """Whether model-written text in such a section can fail a build."""
        return self in (Verdict.HUMAN, Verdict.MODEL_OUTLINE)

    def looser_than(self, other: "Verdict") -> bool:
        """Say whether this verdict protects less than another."""
        return _STRICTNESS.get(self, 0) < _STRICTNESS.get(other, 0)


_STRICTNESS = {Verdict.MODEL_DRAFT: 1, Verdict.MODEL_OUTLINE: 2, Verdict.HUMAN: 3}
