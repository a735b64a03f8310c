"""Sending one file to the storage server."""

import time
from collections.abc import Callable
from pathlib import Path

CHUNK_MB = 8
MAX_FILE_MB = 512
MAX_RETRIES = 3
RETRY_DELAY_SECONDS = 2

Send = Callable[[bytes], None]


def upload(path: Path, send: Send) -> bool:
    """Send a file chunk by chunk, in order. An oversized file is skipped and left in place."""
    if path.stat().st_size > MAX_FILE_MB * 1_000_000:
        return False
    with path.open("rb") as stream:
        while chunk := stream.read(CHUNK_MB * 1_000_000):
            send_with_retries(chunk, send)
    return True


def send_with_retries(chunk: bytes, send: Send) -> None:
    for _ in range(MAX_RETRIES):
        try:
            return send(chunk)
        except ConnectionError:
            time.sleep(RETRY_DELAY_SECONDS)
    return send(chunk)
