"""The `source-changed` notices that real commits give, on pages traced once before them.

A case lists `commits`, and is traced at the first. It has `pages`, which follow those commits, or
the `page` and `line` of a statement that a commit made false. Such a page stays as it was.
"""

from functools import partial
from typing import Any

from benchmarks import load
from benchmarks.cases import Bench, Case, Clone, only_section, parser_for, run_cases


def notices(bench: Bench, case: Case, *, traced: bool) -> dict[str, list[Any]]:
    """Give the notices of `check --base` for each of a case's commits."""
    first, *later = case["commits"]

    def write_pages(clone: Clone, commit: str) -> None:
        for page in case.get("pages", ()):
            clone.write(page, bench.page_at({**case, "page": page}, commit))

    found = {}
    with bench.clone(case, first) as clone:
        write_pages(clone, first)
        if "line" in case:
            page = bench.page_at(case, first)
            clone.write(case["page"], only_section(case["page"], page, case["line"]))
        if traced:
            found["contradictions"] = clone.run("verify")["contradictions"]
        clone.commit()
        for commit in later:
            write_pages(clone, commit)
            clone.commit(commit)
            given = clone.run("check", "--base", "HEAD~1")["notices"]
            found[commit] = [notice for notice in given if notice["code"] == "source-changed"]
    return found


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--untraced", action="store_true", help="do not run `verify` first")
    arguments = parser.parse_args()
    cases = load(arguments.data)
    results = run_cases(arguments, cases, partial(notices, traced=not arguments.untraced))
    for name, found in results.items():
        given = [notice for commit in cases[name]["commits"][1:] for notice in found[commit]]
        print(f"{name}: {len(given)} notices, on lines {[notice['line'] for notice in given]}")


if __name__ == "__main__":
    main()
