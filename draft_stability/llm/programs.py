"""Running a program that takes a prompt on stdin."""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from draft_stability.llm.replies import timed_out


def run_program(
    words: Sequence[str],
    folder: Path,
    prompt: str,
    timeout: float,
    environment: Mapping[str, str] | None = None,
) -> "subprocess.CompletedProcess[bytes]":
    """Run a program in a folder until it ends, or its time or ours does."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words,
        cwd=folder,
        env=environment,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
    ) as process:
        # In a session of its own, the program does not get the Ctrl-C that ends us.
        kill = atexit.register(partial(_kill, process))
        try:
            stdout, stderr = process.communicate(prompt.encode(), timeout)
        except subprocess.TimeoutExpired:
            kill()
            raise timed_out("command", timeout) from None
        finally:
            atexit.unregister(kill)
    return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:  # with its children, since the program is often a wrapper script
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
