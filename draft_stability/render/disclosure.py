"""What readers are told of who wrote each section. No evidence shows that a person did."""

from collections.abc import Mapping
from enum import Enum

from draft_stability.model.page import SectionKey


class Disclosure(Enum):
    """What may be said of a section's text."""

    UNSTATED = "unstated"
    """Nothing: either there is no evidence, or it was not sought, or the site keeps it back."""
    UNKNOWN = "unknown"
    """All evidence was sought, and there is none."""
    POSSIBLY_MODEL = "possibly_model"
    MODEL = "model"


Disclosures = Mapping[SectionKey, Disclosure]
"""A section that is missing counts as `UNSTATED`."""
