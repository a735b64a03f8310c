"""The files that a section is drafted from, and whether they have changed since.

`library.py` reads the project's files, and `reader.py` says what a model may see of them.
`definitions.py` cuts a file into units, such as functions and constants, each held as an
`Excerpt`. `lookups.py` answers a model's look-ups. `citations.py` finds cited lines again, and
`inputs.py` tells whether a measurement is stale.
"""
