"""The `draft-stability` command line.

`commands.py` holds the table of commands. Each names a function that takes the parsed arguments
and returns a `Result`, which `output.py` prints.
"""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from pkgutil import resolve_name

from draft_stability.cli.commands import build_parser
from draft_stability.cli.output import Result, print_result, write
from draft_stability.model.findings import target
from draft_stability.util.errors import StabilityError


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Give 0 if all is well, 1 for findings and 2 for a job not done."""
    words = list(sys.argv[1:] if argv is None else argv)
    # `draft-stability --fixture F` is short for `draft-stability score --fixture F`.
    if words and words[0].startswith("-") and any(word.startswith("--fixture") for word in words):
        words.insert(0, "score")
    try:
        arguments = build_parser(*words[:1]).parse_args(words)
    finally:
        write(sys.stdout, [])  # `--help` may have met a closed pipe
    try:
        result: Result = resolve_name(f"{__name__}.{arguments.function}")(arguments)
        print_result(result, arguments.format)
        return 2 if result.errors else result.status
    except (StabilityError, OSError) as error:
        write(sys.stderr, f"draft-stability: error: {_told(error, arguments)}".split("\n"))
    except KeyboardInterrupt:
        write(sys.stderr, ["draft-stability: interrupted."])
    return 2


def _told(error: Exception, arguments: Namespace) -> str:
    """Give an error's message, with the user's `-f` in any command that it suggests."""
    given = getattr(arguments, "config_file", None)
    flag = f"-f {shlex.quote(target(given))}" if given else ""
    return error.text(flag) if isinstance(error, StabilityError) else str(error)
