"""Passages of known model text with their origin, and the matcher that finds them."""
