"""Answering a coding agent's hook, so that it is stopped at the edit.

`protocols.py` reads an agent's JSON as an `Event`, and `answering.py` decides on it. An edit is
judged as plain text in `before_edit.py`, and a whole turn as rendered in `at_stop.py`. Both work
from a `Survey` of the site, so that no host is imported or run in the hook's own process.
"""
