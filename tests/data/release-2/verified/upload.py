"""Limits."""

RETRY_LIMIT = 5
CHUNK_MB = 8
