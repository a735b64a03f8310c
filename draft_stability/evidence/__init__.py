"""Evidence that a model wrote some text. `search.py` lists its kinds."""
