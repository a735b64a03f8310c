"""What a command on one page costs, as a share of a whole `check` in the same run.

Usage: python -m benchmarks.named_pages [--pages N] [--rounds N] [--keep FOLDER]

Caches are warm, and no model is called. The exit status is 1 if a share is over a quarter.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scaling import generate_site, page_name

TARGET = 0.25
SUFFIXES = {"mkdocs": ".md", "rst": ".rst"}
REASON, DRY_RUN = ("--reason", "A benchmark."), ("--agent", "claude", "--dry-run")
# These refuse a section with nothing to act on, but only after they have read it and the records.
MAY_REFUSE = ("answer", "dismiss", "draft")
# An installed package has its bytecode.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def commands(page: str) -> list[tuple[str, ...]]:
    """List the commands to time, with the whole check first."""
    section = f"{page}#part-1"
    return [
        ("check",),
        *((verb, page) for verb in ("check", "status")),
        *((verb, section) for verb in ("explain", "sources", "draft")),
        ("approve", section, "--by", "@example/docs", *REASON),
        *((verb, section, *REASON) for verb in ("answer", "dismiss")),
        ("forget", f"{page}#part-2", *REASON),
        *((verb, page, *DRY_RUN) for verb in ("verify", "measure")),
    ]


def seconds_of(words: tuple[str, ...], root: Path) -> float:
    """Give a command's CPU time, with that of its child processes."""
    command, before = [sys.executable, "-m", "draft_stability", *words], os.times()
    done = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, text=True)
    after = os.times()
    if done.returncode and not (words[0] in MAY_REFUSE and "#part-1 " in done.stderr):
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def worst_share(root: Path, page: str, rounds: int) -> float:
    """Print each command's median time as a share of the whole check's, and give the largest."""
    listed = commands(page)
    seconds_of(("check",), root)
    timings = [[seconds_of(words, root) for words in listed] for _ in range(rounds)]
    whole, *others = map(median, zip(*timings, strict=True))
    print(f"{root.name}: a whole check takes {whole:.1f} s")
    for words, seconds in zip(listed[1:], others, strict=True):
        print(f"  {words[0]}: {seconds / whole:.2f}", flush=True)
    return max(others) / whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1500)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="where to keep the sites, for another run")
    arguments, shares = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        for host, suffix in SUFFIXES.items():
            root = Path(arguments.keep or scratch, host).resolve()
            if not root.exists():
                generate_site(root, host, arguments.pages)
            shares.append(worst_share(root, f"docs/{page_name(1)}{suffix}", arguments.rounds))
    sys.exit(max(shares) > TARGET)


if __name__ == "__main__":
    main()
