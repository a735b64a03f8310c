"""What keeps records of earlier formats valid."""

from collections.abc import Mapping
from typing import Any

from draft_stability.model.form import Form
from draft_stability.model.page import Section
from draft_stability.records.order import Orders, tidied

FORMAT_OF_FORMS = 3
"""The format since which an approval's digests are those of today's `Form`."""


def orders_in(data: Mapping[str, Any]) -> Orders:
    """Read a record's approved order. Before format 3, its outline served as that."""
    if data["format"] >= 3:
        return tidied(data.get("orders", ()))
    sections = data["sections"]
    return tidied([[key for key in data.get("outline", ()) if "approval" in sections.get(key, ())]])


def entry_upgraded(entry: Mapping[str, Any]) -> Mapping[str, Any]:
    """Turn an entry's `contradictions`, from format 2, into statements."""
    if "contradictions" not in entry:
        return entry
    statements = [
        {
            "text": found["text"],
            "state": "contradicted",
            "citations": [
                {"path": found["source"], "start": 1, "end": 1, "within": found["definition"]}
            ],
            "source_text": found["source_text"],
            "dismissed": found.get("dismissed", ""),
        }
        for found in entry["contradictions"]
    ]
    rest = {name: value for name, value in entry.items() if name != "contradictions"}
    return {**rest, "statements": [*entry.get("statements", ()), *statements]}


def form_as_of(approval_format: int, section: Section) -> Form:
    """Give the form that an approval's digests were made from. Format 2 took it as rendered."""
    return section.form() if approval_format >= FORMAT_OF_FORMS else section.rendered_form()
