"""The trace: a model looks things up in the code, and says which lines bear out each statement.

`tracing.py` is the workflow. It opens an `Exchange` for each passage of a section, with the words
in `prompts.py`. `replies.py` reads what comes back, and `storing.py` writes it to the records.
"""
