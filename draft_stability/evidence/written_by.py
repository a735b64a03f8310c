"""Text that its maintainers declare a model wrote, with `written_by: model`."""

from draft_stability.config.codes import Code
from draft_stability.evidence.interface import Evidence, Inquiry, Match, Origin

KIND = "declared"
_DECLARATION = Origin(
    KIND,
    name="",
    description="text declared as `written_by: model`",
    code=Code.DECLARED_MODEL_TEXT,
    remedy="Rewrite it in your own words and remove the declaration",
)


def find(inquiry: Inquiry) -> Evidence:
    """Match every sentence of each section that has the declaration."""
    matches = {}
    for target in inquiry.targets:
        if inquiry.settings[target.section.key].written_by == "model":
            everything = tuple(range(len(target.sentences)))
            matches[target.section.key] = [Match(_DECLARATION, everything, everything)]
    return Evidence(matches)
