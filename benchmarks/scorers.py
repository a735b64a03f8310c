"""How well each scorer tells settled sections from unsettled ones, and how fast.

The rows that need third-party data run only with `--shared DIR`. Flask's also need `--flask-src`.
"""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import DATA, best_time, forget_cached_work, load
from draft_stability.config.options import SCORERS
from draft_stability.model.verdicts import Verdict
from draft_stability.scoring import Scorer, load_scorer
from tests.support.scoring import verdicts_on

Row = tuple[str, str, str]
"""What is counted, its target, and the result."""

OPEN_LINE = re.compile(r"^OPEN:.*$", re.MULTILINE)
MIXTURES = 200
# The percentage of unsettled sections that must be HUMAN, and of settled ones that may be.
TARGETS = {
    "marked.json": (97, 7),
    "plain.json": (90, 10),
    "unseen/marked.json": (97, 7),
    "unseen/plain.json": (90, 10),
}
UNRELATED_SOURCE = "Melt the butter, stir in the flour and the milk, and bake for half an hour."


def share(verdicts: Sequence[Verdict], wanted: Verdict) -> str:
    return f"{verdicts.count(wanted)}/{len(verdicts)}"


def real_rows(score: Scorer, shared: Path) -> Iterator[Row]:
    """Score drafts of real sections, whose code settles a fact, lacks it or conflicts on it."""
    cases = load(shared / "data" / "real-sections.json").values()
    settled = [case["variants"][name] for case in cases for name in ("settled", "changed")]
    unsettled = [case["variants"][name] for case in cases for name in ("missing", "conflict")]
    on_unsettled = [score(it["drafts"], it["sources"]).verdict for it in unsettled]
    on_settled = [score(it["drafts"], it["sources"]).verdict for it in settled]
    yield "real: missing or conflict, HUMAN", "≥ 39", share(on_unsettled, Verdict.HUMAN)
    yield "real: settled or changed, HUMAN", "0", share(on_settled, Verdict.HUMAN)
    yield "real: settled or changed, MODEL-DRAFT", "≥ 36", share(on_settled, Verdict.MODEL_DRAFT)
    wrong_sources = {
        "a recipe": [{"recipe.txt": UNRELATED_SOURCE}] * len(settled),
        "another section's code": [variant["sources"] for variant in reversed(settled)],
    }
    for name, sources in wrong_sources.items():
        verdicts = [
            score(variant["drafts"], files).verdict
            for variant, files in zip(settled, sources, strict=True)
        ]
        yield f"real: against {name}, UNMEASURED", "none set", share(verdicts, Verdict.UNMEASURED)


def section_rows(score: Scorer, half: int | None) -> Iterator[Row]:
    for file, (caught, accused) in TARGETS.items():
        unsettled = verdicts_on(file, score, settled=False, half=half)
        settled = verdicts_on(file, score, settled=True, half=half)
        yield f"{file}: unsettled, HUMAN", f"≥ {caught}%", share(unsettled, Verdict.HUMAN)
        yield f"{file}: settled, HUMAN", f"≤ {accused}%", share(settled, Verdict.HUMAN)
        yield f"{file}: settled, MODEL-DRAFT", "≥ 60%", share(settled, Verdict.MODEL_DRAFT)
    weak = verdicts_on("small-model.json", score, settled=False, half=half)
    yield "small-model.json: unsettled, MODEL-DRAFT", "0", share(weak, Verdict.MODEL_DRAFT)


def claims_row(score: Scorer) -> Row:
    """Count the cases of claims.json that get the expected verdict."""
    rows = load(DATA / "claims.json")
    right = 0
    for row in rows:
        verdict = score(row["drafts"], {}).verdict
        outcome = (verdict is Verdict.HUMAN, verdict is Verdict.UNMEASURED)
        right += outcome == (row.get("human", False), row.get("unmeasured", False))
    return "claims.json: right", "all", f"{right}/{len(rows)}"


def article_rows(score: Scorer, shared: Path) -> Iterator[Row]:
    sections = load(shared / "data" / "sections" / "article-fixture.json")["sections"]
    for name, target in (("install", "MODEL-DRAFT"), ("retry-behavior", "HUMAN")):
        yield f"article: {name}", target, score(sections[name], {}).verdict.short


def flask_rows(score: Scorer, shared: Path, code: Path) -> Iterator[Row]:
    """Score drafts of Flask's docs, grouped by how many of them have an `OPEN:` line."""
    sources = {str(file): file.read_text(encoding="utf-8") for file in sorted(code.rglob("*.py"))}
    pages = load(shared / "data" / "flask-drafts.json")
    sections = [drafts for page in pages.values() for drafts in page.values()]

    def human(groups: list[list[str]]) -> str:
        return share([score(drafts, sources).verdict for drafts in groups], Verdict.HUMAN)

    asking = [drafts for drafts in sections if all(map(OPEN_LINE.search, drafts))]
    silent = [drafts for drafts in sections if not any(map(OPEN_LINE.search, drafts))]
    split = [drafts for drafts in sections if drafts not in asking and drafts not in silent]
    chance = random.Random(0)
    mixed = [
        [OPEN_LINE.sub("", chance.choice(drafts)) for drafts in chance.sample(sections, 3)]
        for _ in range(MIXTURES)
    ]
    yield "Flask: every draft asks, HUMAN", "all", human(asking)
    yield "Flask: some drafts ask, HUMAN", "none set", human(split)
    yield "Flask: no draft asks, HUMAN", "≤ 5", human(silent)
    yield "Flask: three sections mixed, HUMAN", "≥ 95%", human(mixed)


def seconds_for(score: Scorer) -> float:
    """Time one pass over plain.json, with no help from earlier passes."""
    data = load(DATA / "plain.json")

    def work() -> None:
        forget_cached_work("draft_stability.scoring.")
        for name, drafts in data["sections"].items():
            score(drafts, data["sources"][name])

    return best_time(work, repeats=15)


def rows_for(score: Scorer, options: argparse.Namespace) -> Iterator[Row]:
    if options.shared:
        yield from real_rows(score, options.shared)
    yield from section_rows(score, options.half)
    yield claims_row(score)
    if options.shared:
        yield from article_rows(score, options.shared)
    if options.shared and options.flask_src:
        yield from flask_rows(score, options.shared, options.flask_src)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="the folder that holds data/real-sections.json")
    parser.add_argument("--flask-src", type=Path, help="Flask 3.1.3's src/flask")
    parser.add_argument("--half", type=int, choices=(0, 1), help="only every other section")
    options = parser.parse_args()
    scorers = [load_scorer(name) for name in SCORERS]
    print(f"| Input | Target | {' | '.join(SCORERS)} |\n|---|---|{'---|' * len(SCORERS)}")
    for rows in zip(*(rows_for(score, options) for score in scorers), strict=True):
        counted, target, _ = rows[0]
        results = " | ".join(result for _, _, result in rows)
        print(f"| {counted} | {target} | {results} |")
    facts, shingle = (seconds_for(load_scorer(name)) for name in ("facts", "shingle"))
    print(
        f"\nplain.json: facts {facts * 1000:.0f} ms, shingle {shingle * 1000:.0f} ms, "
        f"{facts / shingle:.1f} times as long (target: at most 5)"
    )


if __name__ == "__main__":
    main()
