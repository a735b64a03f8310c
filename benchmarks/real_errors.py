"""Whether `verify` names false statements that maintainers later fixed, and passes their fixes."""

import re
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from benchmarks import load
from benchmarks.cases import Bench, Case, only_section, parser_for, run_cases, share


def lines_at(bench: Bench, case: Case, commit: str) -> list[int]:
    """Give the lines that stand, at another commit, in the place of the wrong one."""
    old, new = (bench.page_at(case, each).split("\n") for each in (case["parent"], commit))
    wrong = case["wrong_line"] - 1
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    _, start, end, new_start, new_end = next(each for each in changes if each[1] <= wrong < each[2])
    if end - start == new_end - new_start:
        return [new_start + wrong - start + 1]
    return list(range(new_start + 1, max(new_end, new_start + 1) + 1))


def covers(page: str, found: dict[str, Any], line: int) -> bool:
    """Say whether a reported statement starts on a line, or is wrapped onto it."""
    lines = page.split("\n")[found["line"] - 1 : line]
    if not lines or not all(map(str.strip, lines)) or lines[0].startswith("|"):
        return bool(found["line"] == line)
    said, words = " ".join(re.findall(r"\w+", found["text"])), re.findall(r"\w+", lines[-1])
    runs = (" ".join(words[start : start + 3]) for start in range(max(1, len(words) - 2)))
    return len(lines) == 1 or any(run in said for run in runs)


def verified(bench: Bench, case: Case, *, at: str) -> dict[str, Any]:
    """Run `verify` on a case's section. Mark the contradictions that cover the case's line."""
    page, lines = bench.page_at(case, case[at]), lines_at(bench, case, case[at])
    with bench.clone(case, case[at]) as clone:
        clone.write(case["page"], only_section(case["page"], page, lines[0]))
        result: dict[str, Any] = clone.run("verify")
    for found in result["contradictions"]:
        found["on_line"] = any(covers(page, found, line) for line in lines)
    return result


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--at", choices=("parent", "fix"), default="parent")
    arguments = parser.parse_args()
    results = run_cases(arguments, load(arguments.data), partial(verified, at=arguments.at))
    named = []
    for name, result in results.items():
        on_line = [found["on_line"] for found in result["contradictions"]]
        named.append(any(on_line))
        print(f"{name}: {'named' if any(on_line) else 'not named'}, {on_line.count(False)} others")
    print(f"Reported on their line: {share(named)}")


if __name__ == "__main__":
    main()
