"""Answering a coding agent's hook, so that it is stopped at the edit.

`protocols.py` reads an agent's JSON as an `Event`, and `answering.py` decides on it. `judging.py`
lists what an edit or a whole turn changes. It works from a `Survey` of the site, so that no host
is run in the hook's own process.
"""
