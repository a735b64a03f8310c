"""The entry of our own process: `draft-stability`, or `python -m draft_stability`."""

import sys

from draft_stability.cli import main
from draft_stability.util.process import collect_seldom


def run() -> None:
    """Run one command, and exit with its status."""
    collect_seldom()
    sys.exit(main())


if __name__ == "__main__":
    run()
