"""The table of commands, and the parser that is made from it.

To add a command, write a function that takes the arguments and returns a `Result`, and give it a
row in `GROUPS`. Its module is imported only when it runs, so that `hook` starts quickly.
"""

from argparse import Action, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Iterator, Sequence
from operator import methodcaller
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from draft_stability.util.errors import MAX_REWORDINGS, StabilityError

_IDEA = """\
A model may write what the code bears out, a person must write the rest,
and the build holds both to it."""


class Subcommand(NamedTuple):
    """One row of the table."""

    name: str
    function: str
    """As `module:function`, in this package."""
    summary: str
    arguments: Sequence[methodcaller] = ()
    formats: Sequence[str] = ("text", "json")
    reads_site: bool = True


class _Choices:
    """Choices that the config declares, which `hook` should not wait to import."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __iter__(self) -> Iterator[str]:
        yield from resolve_name(f"draft_stability.config.{self._name}")


class _Version(Action):
    """Looks the version up only when it is asked for, since that is slow."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        print(resolve_name("importlib.metadata:version")("draft-stability"))
        parser.exit()


def _argument(*names: str, **settings: Any) -> methodcaller:
    return methodcaller("add_argument", *names, **settings)


def _switch(name: str, meaning: str) -> methodcaller:
    return _argument(name, action="store_true", help=meaning)


def _value(name: str, metavar: str, read: object, meaning: str, **settings: Any) -> methodcaller:
    return _argument(name, metavar=metavar, type=read, help=meaning, **settings)


def _positive(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise ArgumentTypeError(f"expected a whole number above 0, not '{word}'")
    return int(word)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("must not be blank")
    return text.strip()


def _money(word: str) -> float:
    readers = resolve_name("draft_stability.config.backend:BACKEND_READERS")
    try:
        return float(readers["max_cost"](word))
    except StabilityError as error:
        raise ArgumentTypeError(str(error)) from None


_CONFIG = _argument(
    "-f",
    "--config-file",
    type=Path,
    metavar="PATH",
    help="mkdocs.yml or conf.py (default: nearest)",
)
_PATHS = _argument(
    "paths", nargs="*", metavar="PATH", help="pages, folders or PATH#SECTION (default: all)"
)
_TARGET = _argument("target", metavar="TARGET", help="PATH#SECTION or PATH:LINE")
_TARGETS = _argument("targets", nargs="+", metavar="TARGET", help="PATH, PATH#SECTION or PATH:LINE")
_BASE = _value("--base", "REF", _not_blank, "look at what has changed since REF")
_BY = _value("--by", "NAME", _not_blank, "who signs off", required=True)
_REASON = _value("--reason", "TEXT", _not_blank, "kept in the record", required=True)
_TEXT = _value("--text", "WORDS", _not_blank, "take only those that hold these words")
_RELEASE = _switch("--release", "let a verdict loosen")
_REWORDINGS = range(1, MAX_REWORDINGS + 1)
_AGENTS = _Choices("backend:AGENT_NAMES")
_SCORING = (
    _value("--k", "N", _positive, "use each section's first N drafts"),
    _value("--scorer", "NAME", str, "%(choices)s", choices=_Choices("options:SCORERS")),
)
_CALLS = (
    _value("--agent", "NAME", str, "ask one of %(choices)s, not the backend", choices=_AGENTS),
    _switch("--dry-run", "count calls and tokens, call nothing"),
    _value("--max-cost", "USD", _money, "stop before spending more than this"),
    _value("--max-total-tokens", "N", _positive, "stop before using more than this"),
)

GROUPS = {
    "every day": (
        Subcommand(
            "init",
            "init:init",
            "Switch the gate on, with rules for what people should write.",
            [_switch("--agents", "also add the coding agents' hook, and tell AGENTS.md")],
        ),
        Subcommand(
            "check",
            "checking:check",
            "Report what would fail a strict build.",
            [_PATHS, _BASE, _switch("--changed", "the paths are changed files of any kind")],
            formats=("text", "json", "github", "sarif"),
        ),
        Subcommand(
            "verify",
            "verifying:verify",
            "Have a model trace each statement to the code.",
            [_PATHS, _BASE, _switch("--fix", "apply fixes where a model may write"), *_CALLS],
        ),
        Subcommand(
            "report",
            "checking:report",
            "Sum up the site or a change, and say what to do next.",
            [_BASE],
            formats=("text", "json", "markdown", "html"),
        ),
        Subcommand(
            "explain", "explaining:explain", "Say who writes a section, and why.", [_TARGET]
        ),
    ),
    "a person's decisions": (
        Subcommand(
            "approve", "deciding:approve", "Sign off text as it reads.", [_TARGETS, _BY, _REASON]
        ),
        Subcommand(
            "answer",
            "deciding:answer",
            "Answer open questions, or vouch for an unsourced statement.",
            [_TARGET, _REASON, _TEXT],
        ),
        Subcommand(
            "dismiss",
            "deciding:dismiss",
            "Mark contradictions as false alarms.",
            [_TARGET, _REASON, _TEXT],
        ),
        Subcommand(
            "forget",
            "deciding:forget",
            "End a measured protection, or say that a deletion is meant.",
            [_TARGETS, _REASON, _value("--base", "REF", _not_blank, "seek deleted sections there")],
        ),
        Subcommand(
            "baseline",
            "checking:baseline",
            "Accept today's findings, so that only new text fails.",
            [_switch("--prune", "only drop entries that no longer apply")],
        ),
    ),
    "what a model may draft": (
        Subcommand(
            "measure",
            "measuring:measure",
            "Give a verdict to sections that are new, stale or answered.",
            [
                _PATHS,
                *_CALLS,
                _value("--wordings", "N", int, "also reword the brief", choices=_REWORDINGS),
                _switch("--force", "also take up-to-date sections"),
                _RELEASE,
            ],
        ),
        Subcommand("status", "sections:status", "List sections with their verdicts.", [_PATHS]),
        Subcommand("draft", "sections:draft", "Print a section's best draft.", [_TARGET]),
        Subcommand(
            "sources",
            "sections:sources",
            "Show the code that a section's trace cites, or that it names.",
            [_TARGET, _switch("--show", "print the excerpts too")],
        ),
        Subcommand(
            "score",
            "measuring:score",
            "Score the drafts in a fixture, with no site.",
            [
                _value("--fixture", "F", Path, "drafts, as JSON", required=True),
                _value("--out", "FILE", Path, "write a comment record"),
                *_SCORING,
            ],
            reads_site=False,
        ),
        Subcommand(
            "import",
            "measuring:import_fixture",
            "Score the drafts in a fixture, and keep them in a page's record.",
            [
                _value("fixture", "F", Path, "drafts, as JSON"),
                _value("--page", "PATH", Path, "the page's file", required=True),
                *_SCORING,
                _RELEASE,
            ],
        ),
    ),
    "checks in plain language": (
        Subcommand(
            "judge",
            "judging:judge",
            "Have a model judge each section's checks.",
            [_PATHS, _switch("--control", "test that the judge reacts"), *_CALLS],
        ),
        Subcommand(
            "audit",
            "judging:audit",
            "Measure how far a judge can be trusted.",
            [
                _PATHS,
                _value("--items", "FILE", Path, "JSON, in place of the checks"),
                _value("--scores", "FILE", Path, "analyse a CSV; call no model"),
                _value("--out", "DIR", Path, "default: %(default)s", default="stability-audit"),
                *_CALLS,
            ],
        ),
    ),
    "upkeep": (
        Subcommand("follow", "upkeep:follow", "Update the records after renames and moves."),
        Subcommand("resolve", "upkeep:resolve", "Merge and stage records that are in conflict."),
        Subcommand(
            "hook",
            "hook:hook",
            "Read a coding agent's event, and refuse what only a person may do.",
            [_value("--agent", "NAME", str, "not needed: the event shows its agent")],
            formats=(),
        ),
    ),
}


def build_parser(first_word: str = "") -> ArgumentParser:
    """Make the argument parser: for the command that the first word names, or else for all."""
    parser = ArgumentParser(
        prog="draft-stability",
        description="\n".join([_IDEA, *_overview()]),
        epilog="Exit status: 0 clean, 1 findings, 2 the job could not be done.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.set_defaults(format="text")
    parsers = parser.add_subparsers(required=True, metavar="COMMAND", help="each takes --help")
    commands = [command for group in GROUPS.values() for command in group]
    for command in [one for one in commands if one.name == first_word] or commands:
        own = parsers.add_parser(command.name, description=command.summary)
        own.set_defaults(function=command.function)
        for add in (*command.arguments, *([_CONFIG] if command.reads_site else [])):
            add(own)
        if command.formats:
            own.add_argument("--format", choices=command.formats, default="text")
    return parser


def _overview() -> Iterator[str]:
    """List the commands in their groups, which argparse cannot."""
    for title, group in GROUPS.items():
        yield f"\n{title}:"
        yield from (f"  {command.name:10}{command.summary}" for command in group)
