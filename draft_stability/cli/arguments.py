"""The arguments that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run = Callable[[argparse.Namespace], int]


def add_command(
    commands: Commands, name: str, run: Run, *, site: bool = True, formats: tuple[str, ...] = ()
) -> argparse.ArgumentParser:
    """Add a command. The docstring of `run` is its help."""
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    if site:
        add_config_option(parser)
    parser.add_argument("--format", choices=("text", "json", *formats), default="text")
    return parser


def add_config_option(parser: argparse.ArgumentParser) -> None:
    """Add `-f`."""
    parser.add_argument(
        "-f",
        "--config-file",
        type=Path,
        metavar="PATH",
        help="mkdocs.yml or conf.py (default: the nearest)",
    )


def add_fixture_options(parser: argparse.ArgumentParser) -> None:
    """Add `--k` and `--scorer`, for commands that score a fixture."""
    from draft_stability.config.options import DEFAULT_SCORER, SCORERS  # `hook` must start quickly

    parser.add_argument("--k", type=positive, metavar="N", help="use each section's first N drafts")
    parser.add_argument("--scorer", choices=SCORERS, help=f"default: {DEFAULT_SCORER}")


def add_paths(parser: argparse.ArgumentParser) -> None:
    """Add the optional pages or folders that a command acts on."""
    parser.add_argument("paths", nargs="*", metavar="PATH", help="pages or folders (default: all)")


def add_base_option(parser: argparse.ArgumentParser, meaning: str) -> None:
    """Add `--base`."""
    parser.add_argument("--base", type=not_blank, metavar="REF", help=meaning)


def add_text_option(parser: argparse.ArgumentParser, items: str) -> None:
    """Add `--text`, which picks some of a section's questions or contradictions."""
    parser.add_argument(
        "--text", type=not_blank, metavar="WORDS", help=f"only the {items} that hold these words"
    )


def add_release_option(parser: argparse.ArgumentParser) -> None:
    """Add `--release`."""
    parser.add_argument("--release", action="store_true", help="let a verdict loosen")


def positive(word: str) -> int:
    """Read an argument that must be a whole number above 0."""
    if not word.isdecimal() or int(word) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not '{word}'")
    return int(word)


def not_blank(text: str) -> str:
    """Read an argument that must hold some text."""
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be blank")
    return text.strip()
