"""Measure which documentation sections a model may write, and enforce the answer.

Only the names in `__all__` are public. Submodules are the inside of the product.
"""

from draft_stability.errors import StabilityError

__all__ = ["StabilityError"]
