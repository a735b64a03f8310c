"""`verify` and `measure` on real sections with `sources: auto`, from a model's saved replies.

Usage: python -m benchmarks.real_replies REAL_SECTIONS.json FOLDER_OF_UNPACKED_SDISTS REPLIES

Each run saves in REPLIES the prompts that have no reply yet, as `replay.py` describes. Have a model
answer them, and run this again until nothing is waiting.
"""

import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.real_sections import (
    Case,
    cases_with_projects,
    parser_for,
    site_of,
    use_variant,
    without_roles,
)
from draft_stability.gate.assessment import assess
from draft_stability.judging.judge import Judge
from draft_stability.judging.verifying.workflow import plan_verification, verify
from draft_stability.measure.drafting import Drafter
from draft_stability.measure.plan import Scope, make_plan
from draft_stability.text.quotes import is_quoted_from

WAITING = "waiting for replies"


def replaying(folder: Path, *taken: str) -> dict[str, Any]:
    """Give the settings of a backend that runs `replay.py` on a folder of replies."""
    folder.mkdir(parents=True, exist_ok=True)
    script = Path(__file__).with_name("replay.py")
    return {"command": [sys.executable, str(script), str(folder.resolve()), *taken], "retries": 0}


def verified(case: Case, root: Path, replies: Path) -> str:
    """Run `verify` on a case, and say whether it names the sentence that the change makes false."""
    site, section = site_of(case, root, backend=replaying(replies))
    run = plan_verification(site, assess(site)[1], [section])
    verify(run, Judge.of(site.paths, site.options))
    if run.failures:
        return WAITING
    named = [found.text for contradictions in run.results.values() for found in contradictions]
    wrong = without_roles(case["wrong_sentence"])
    if any(is_quoted_from(text, wrong) or is_quoted_from(wrong, text) for text in named):
        return "names the sentence"
    return "names only another" if named else "names nothing"


def measured(case: Case, root: Path, replies: Path) -> str:
    """Run `measure` on a case, and give its verdict."""
    with TemporaryDirectory() as taken:
        site, section = site_of(
            case, root, case["brief"], backend=replaying(replies, taken), samples=3
        )
        plan = make_plan(site.paths, site.options, assess(site)[1], [section], Scope.ALL)
        outcomes = Drafter(site).measure(plan.jobs).outcomes
    verdict = outcomes[0].entry.verdict if outcomes else None
    if verdict is None:
        return WAITING
    if outcomes[0].entry.earlier_drafts:
        return f"{verdict.short} after a second round"
    return verdict.short


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("replies", type=Path)
    arguments = parser.parse_args()
    results = defaultdict(list)
    for name, case, root in cases_with_projects(arguments):
        replies = arguments.replies / name
        results["measure", "settled", measured(case, root, replies / "drafts")].append(name)
        for variant in ("settled", "changed"):
            use_variant(case, root, variant)
            results["verify", variant, verified(case, root, replies / variant)].append(name)
    for (command, variant, outcome), names in sorted(results.items()):
        print(f"{command}, {variant} code: {len(names)} {outcome} ({' '.join(names)})")


if __name__ == "__main__":
    main()
