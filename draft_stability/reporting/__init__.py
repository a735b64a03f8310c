"""The `report` command's summary of a site, or of one change to it.

`report.py` gathers the facts, `document.py` words them, and `formats.py` renders the words.
"""
