"""The verdicts of sections drawn at random, and the tokens that `verify` and `measure` take."""

from functools import partial
from typing import Any

from benchmarks import load
from benchmarks.cases import Bench, Case, only_section, parser_for, run_cases, share

_COMMANDS = ("verify", "measure")


def measured(bench: Bench, case: Case, *, dry_run: bool) -> dict[str, Any]:
    """Run `verify` and then `measure` on a case's section, each after its own dry run."""
    page = bench.page_at(case, case["commit"])
    results = {}
    with bench.clone(case, case["commit"]) as clone:
        clone.write(case["page"], only_section(case["page"], page, case["section_lines"][0]))
        for command in _COMMANDS:
            results[f"{command} --dry-run"] = clone.run(command, "--dry-run")
            if not dry_run:
                results[command] = clone.run(command)
    return results


def verdict_of(result: dict[str, Any]) -> str:
    """Give the short name of the verdict that `measure` came to."""
    sections = result["measure"]["sections"]
    return str(sections[0]["verdict"]).partition(" /")[0] if sections else "UNMEASURED"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--dry-run", action="store_true", help="only estimate the tokens")
    arguments = parser.parse_args()
    cases = load(arguments.data)
    results = run_cases(arguments, cases, partial(measured, dry_run=arguments.dry_run))
    for command in next(iter(results.values())):
        print(f"{command}: {sum(result[command]['tokens'] for result in results.values())} tokens")
    if arguments.dry_run:
        return
    for label, is_derivable in (("Derivable", True), ("With facts from outside the code", False)):
        names = [name for name in results if (cases[name]["derivable"] == "yes") is is_derivable]
        print(f"{label}:")
        for verdict in ("MODEL-DRAFT", "MODEL-OUTLINE", "HUMAN", "UNMEASURED"):
            print(f"  {verdict}: {share(verdict_of(results[name]) == verdict for name in names)}")


if __name__ == "__main__":
    main()
