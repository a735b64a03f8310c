"""The model client: backends, and calls that are cached, counted and run side by side.

`backends` turns a setting into a function from request to reply. A run makes all its calls through
one `Client`, which masks, caches, retries and caps them.
"""
