"""The trace: a model looks things up in the code, and says which lines bear out each statement.

`tracing.py` is the workflow. It opens an `Exchange` for each passage of a section, with the words
in `prompts.py`. `storing.py` writes the result to the records, and `fixing.py` applies its fixes.
"""
