"""What agents wrote, according to git.

`commits` and `patches` read the repository, `agents` and `notes` say who is a model, `changes`
finds the words that a commit really changed, and `collect` turns them into evidence.
"""
