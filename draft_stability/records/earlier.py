"""The earlier place of `upgrade`."""

from draft_stability.records.upgrade import FORMAT_OF_FORMS, form_as_of

__all__ = ["FORMAT_OF_FORMS", "form_as_of"]
