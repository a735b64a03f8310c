"""The former place of `history/checkout.py`."""

from draft_stability.history.checkout import (
    SUBMODULE_MODE,
    Base,
    SiteReader,
    find_base,
    site_at_base,
)

__all__ = ["SUBMODULE_MODE", "Base", "SiteReader", "find_base", "site_at_base"]
