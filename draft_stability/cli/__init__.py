"""The `draft-stability` command line.

Each module in `_COMMAND_MODULES` declares its commands in `add_commands`. The other modules hold
what commands share. The exit status is 0 if all is well, 1 for findings and 2 for a job not done.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from draft_stability.cli.output import forgiving_output
from draft_stability.util.errors import StabilityError

# In the order in which `--help` lists them.
_COMMAND_MODULES = (
    "init",
    "report",
    "answer",
    "check",
    "status",
    "explain",
    "draft",
    "decisions",
    "baseline",
    "resolve",
    "hook",
    "verify",
    "dismiss",
    "sources",
    "measure",
    "judge",
    "audit",
    "score",
    "importing",
)


def build_parser(command: str = "") -> argparse.ArgumentParser:
    """Make the argument parser.

    If `command` has a module of its own name, only that one is loaded, for a quick start.
    """
    parser = argparse.ArgumentParser(
        prog="draft-stability",
        description="Measure which documentation sections a model may write, and enforce it.",
        epilog="Exit status: 0 clean, 1 findings, 2 the job could not be done.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")
    modules = (command,) if command in _COMMAND_MODULES else _COMMAND_MODULES
    for name in modules:
        import_module(f"{__name__}.{name}").add_commands(commands)
    if command not in commands.choices:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("draft-stability"))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    with forgiving_output():
        return _run(list(sys.argv[1:] if argv is None else argv))


def _with_config_flag(message: str, arguments: argparse.Namespace) -> str:
    """Pass the user's `-f` on to the commands that an error tells them to run."""
    from draft_stability.model.findings import shell_path

    given = getattr(arguments, "config_file", None)
    if not given:
        return message
    flag = f"-f {shell_path(given)}"
    return re.sub(r"(?m)run: draft-stability [a-z]+$", lambda it: f"{it[0]} {flag}", message)


def _run(words: list[str]) -> int:
    # `draft-stability --fixture F` is short for `draft-stability score --fixture F`.
    if words and words[0].startswith("-") and any(word.startswith("--fixture") for word in words):
        words.insert(0, "score")
    arguments = build_parser(words[0] if words else "").parse_args(words)
    try:
        status = int(arguments.run(arguments))
        print(end="", flush=True)  # here, so that a full disk is an error like any other
        return status
    except (StabilityError, OSError) as error:
        print(
            f"draft-stability: error: {_with_config_flag(str(error), arguments)}", file=sys.stderr
        )
        return 2
    except KeyboardInterrupt:
        print("draft-stability: interrupted.", file=sys.stderr)
        return 2
