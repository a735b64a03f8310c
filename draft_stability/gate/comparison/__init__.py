"""What a change does to a site, and which of that needs a person.

`sides.py` sets two states side by side, and `rule.py` lists their changes. For `check --base`,
`blame.py` adds who made each, and `reports.py` turns them into findings. `sources.py` adds the
text whose code has changed.
"""
