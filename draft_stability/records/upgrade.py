"""What keeps records of earlier formats valid."""

from collections.abc import Mapping
from typing import Any

from draft_stability.config.scoring import caution_key
from draft_stability.model.form import Form
from draft_stability.model.page import Section
from draft_stability.records.order import tidied

FORMAT_OF_FORMS = 3
"""The format since which an approval's digests are those of today's `Form`."""


def upgraded(data: Mapping[str, Any]) -> dict[str, Any]:
    """Give the valid data of a record in any format as today's format holds it."""
    sections = {key: _upgraded_entry(entry) for key, entry in data["sections"].items()}
    orders = data.get("orders", ())
    if data["format"] < 3:  # the outline served as the approved order
        orders = [[key for key in data.get("outline", ()) if "approval" in sections.get(key, ())]]
    return {**data, "sections": sections, "orders": tidied(orders)}


def form_as_of(approval_format: int, section: Section) -> Form:
    """Give the form that an approval's digests were made from. Format 2 took it as rendered."""
    return section.form() if approval_format >= FORMAT_OF_FORMS else section.rendered_form()


def _upgraded_entry(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Turn cautions that are sentences into keys, and `contradictions` into statements."""
    contradicted = [
        {
            **found,
            "state": "contradicted",
            "citations": [
                {"path": found["source"], "start": 1, "end": 1, "within": found["definition"]}
            ],
        }
        for found in entry.get("contradictions", ())
    ]
    return {
        **entry,
        "cautions": [caution_key(caution) for caution in entry.get("cautions", ())],
        "statements": [*entry.get("statements", ()), *contradicted],
    }
