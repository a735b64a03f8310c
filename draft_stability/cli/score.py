"""`score`: verdicts for a fixture, with no site."""

from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from draft_stability.cli.arguments import Commands, add_command, add_fixture_options
from draft_stability.cli.outcomes import print_disputes
from draft_stability.cli.output import figure, print_json, print_list, print_table
from draft_stability.config.options import DEFAULT_SCORER
from draft_stability.config.scoring import caution_sentences
from draft_stability.model.findings import printable
from draft_stability.records.comment import format_comment, holds_only_records
from draft_stability.scoring import load_scorer
from draft_stability.scoring.fixture import read_fixture
from draft_stability.scoring.score import Score
from draft_stability.util.files import FileError, read_text, write_text


def add_commands(commands: Commands) -> None:
    """Declare `score`."""
    parser = add_command(commands, "score", run, site=False)
    parser.add_argument("--fixture", type=Path, required=True, metavar="F", help="drafts, as JSON")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write a comment record")
    add_fixture_options(parser)


def run(arguments: Namespace) -> int:
    """Score the drafts in a fixture."""
    scorer = load_scorer(arguments.scorer or DEFAULT_SCORER)
    scores = {
        section.name: scorer(section.drafts, section.sources)
        for section in read_fixture(arguments.fixture, arguments.k)
    }
    if arguments.out:
        if arguments.out.resolve() == arguments.fixture.resolve():
            raise FileError(arguments.out, "this is the fixture. Give --out another file.")
        _check_safe_to_overwrite(arguments.out)
        write_text(arguments.out, format_comment(scores))
    if arguments.format == "json":
        print_json({"sections": {name: _data(score) for name, score in scores.items()}})
    else:
        _print_scores(scores)
    return 0


def _check_safe_to_overwrite(path: Path) -> None:
    """Stop if a file is there that holds anything but comment records."""
    if not path.exists() or path.is_dir():  # writing to a folder fails by itself
        return
    with suppress(FileError):  # what cannot be read as text is no record
        if path.is_file() and holds_only_records(read_text(path)):
            return
    raise FileError(
        path,
        "--out replaces only a file that holds a comment record and nothing else. "
        "A page's record goes beside it, as '<page stem>.record.md'.",
    )


def _data(score: Score) -> dict[str, Any]:
    return {
        "verdict": score.verdict.value,
        "stability": score.stability,
        "wording": score.wording,
        "divergent": score.divergent,
        "open_questions": score.open_questions,
        "why": score.why,
        "cautions": caution_sentences(score.cautions),
    }


def _print_scores(scores: Mapping[str, Score]) -> None:
    """Print a table of verdicts, and below it the reasons for each, as `explain` lays them out."""
    rows = [(name, score.verdict.value, figure(score.stability)) for name, score in scores.items()]
    print_table(("SECTION", "VERDICT", "SCORE"), rows)
    for name, score in scores.items():
        print("\n" + printable(f"{name}: {score.why}"))
        print_disputes(score.disputes)
        print_list("Open questions", score.open_questions)
        print_list("Cautions", caution_sentences(score.cautions))
