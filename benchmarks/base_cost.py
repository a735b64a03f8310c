"""What `check --base` takes by the clock, as a multiple of `check` in the same run.

Usage: python -m benchmarks.base_cost [--pages N] [--rounds N] [--base REF] [CONFIG ...]

Without a config it generates a site for each host. Caches are warm. It needs two idle cores.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.named_pages import ENVIRONMENT, SUFFIXES
from benchmarks.scaling import generate_site


def seconds_of(config: Path, *flags: str) -> float:
    """Time one check, which may have findings."""
    command = [sys.executable, "-m", "draft_stability", "check", "-f", str(config), *flags]
    folder, start = config if config.is_dir() else config.parent, time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise SystemExit(f"{config}: the check failed:\n{done.stderr}")
    return time.perf_counter() - start


def compare(config: Path, ref: str, rounds: int) -> None:
    """Print the median times and their ratio."""
    seconds_of(config, "--base", ref)
    timings = [(seconds_of(config), seconds_of(config, "--base", ref)) for _ in range(rounds)]
    alone, with_base = map(median, zip(*timings, strict=True))
    print(f"{config}: {alone:.1f} s, and {with_base:.1f} s with --base: {with_base / alone:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", type=Path)
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--base", default="HEAD")
    arguments = parser.parse_args()
    for config in arguments.configs:
        compare(config.resolve(), arguments.base, arguments.rounds)
    for host in () if arguments.configs else SUFFIXES:
        with TemporaryDirectory() as scratch:
            generate_site(Path(scratch, host), host, arguments.pages)
            compare(Path(scratch, host), arguments.base, arguments.rounds)


if __name__ == "__main__":
    main()
