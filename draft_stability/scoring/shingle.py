"""The published shingle method, reproduced exactly. It measures wording, not facts."""

import re
from collections.abc import Mapping, Sequence

from draft_stability.model.verdicts import Verdict
from draft_stability.scoring.score import Claim, Score, cautions_for, compare, why_score
from draft_stability.text.words import Gram, grams

_TOKENS_PER_SHINGLE = 5
_NUMBER = r"\d+(?:[.,]\d+)*"
_TOKEN = re.compile(rf"[A-Za-z_][A-Za-z0-9_]*|{_NUMBER}|\S")
_CLAIM = re.compile(rf"https?://\S+|\b{_NUMBER}(?:\s?(?:ms|s|min|h|%|MB|GB))?\b")


def score(drafts: Sequence[str], sources: Mapping[str, str]) -> Score:
    """Score drafts by shared wording, and flag numbers and URLs that are not in every draft."""
    stability, central = compare_wording(drafts)
    claims = [set(_CLAIM.findall(draft)) for draft in drafts]
    divergent = sorted(set.union(*claims) - set.intersection(*claims)) if claims else []

    def makers(claim: str) -> tuple[int, ...]:
        return tuple(number for number, made in enumerate(claims, 1) if claim in made)

    return Score(
        verdict=Verdict.HUMAN if divergent else Verdict.for_score(stability),
        why="Some claims are not in every draft." if divergent else why_score(stability),
        samples=len(drafts),
        stability=round(stability, 3),
        wording=round(stability, 3),
        divergent=tuple(divergent),
        cautions=cautions_for(drafts, stability),
        # This method does not pair a claim with a competing one.
        disputes=tuple((Claim(claim, makers(claim)),) for claim in divergent),
        central=None if central is None else central + 1,
    )


def compare_wording(drafts: Sequence[str]) -> tuple[float, int | None]:
    """Compare drafts by the Jaccard similarity of their shingles, which are runs of tokens."""
    return compare([_shingles(draft) for draft in drafts], _jaccard, drafts)


def _jaccard(a: set[Gram], b: set[Gram]) -> float:
    return len(a & b) / len(a | b) if a or b else 1.0


def _shingles(draft: str) -> set[Gram]:
    tokens = [token.lower() for token in _TOKEN.findall(draft)]
    return set(grams(tokens, min(_TOKENS_PER_SHINGLE, len(tokens))))
