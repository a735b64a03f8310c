"""How often `sources: auto` finds the code that decides a real section, and sees it change.

Usage: python -m benchmarks.sources REAL_SECTIONS.json FOLDER_OF_UNPACKED_SDISTS
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.real_sections import Case, cases_with_projects, parser_for, site_of, use_variant
from draft_stability.gate.assessment import assess
from draft_stability.gate.comparison.sources import SourceChanges
from draft_stability.gate.ownership import heading_path
from draft_stability.history.checkout import find_base
from draft_stability.sources.finder import Found, SourceFinder
from draft_stability.sources.library import SourceLibrary

Place = tuple[str, int]
"""A file and a line in it."""


def search(case: Case, root: Path, brief: str) -> Found:
    """Find a case's sources as `sources: auto` does."""
    site, section = site_of(case, root, brief)
    _, statuses = assess(site)
    status = statuses[section.key]
    finder = SourceFinder(
        SourceLibrary(site.paths), site.pages, site.options.source_budget, site.options.rules
    )
    return finder.for_section(
        status.page, section, status.settings, heading_path(statuses, section)
    )


def is_reported_changed(case: Case, root: Path) -> bool:
    """Tell whether `check --base HEAD` sees a change to the sources of a case's section."""
    site, section = site_of(case, root)
    changes = SourceChanges(site, assess(site)[1], find_base(site.paths, "HEAD"))
    return section.key in changes.by_section


def deciding_places(case: Case, root: Path) -> Iterator[Place]:
    """Give each line that a variant edits to take the section's fact away, or to make it false."""
    for path, old, new in (
        *case["variants"]["changed"]["edits"],
        *case["variants"]["missing"]["edits"],
    ):
        text = (root / path).read_text(encoding="utf-8")
        first_change = next(
            (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0
        )
        yield path, text.count("\n", 0, text.index(old) + first_change) + 1


def is_held(place: Place, found: Found) -> bool:
    """Tell whether a line is in one of the excerpts that were found."""
    path, line = place
    return any(item.path == path and item.start <= line <= item.end for item in found.excerpts)


def report(title: str, results: dict[str, tuple[Found, list[Place]]]) -> None:
    held = {
        name: [is_held(at, found) for at in places] for name, (found, places) in results.items()
    }
    incomplete = [name for name in held if not all(held[name])]
    size = mean(sum(map(len, found.as_files().values())) for found, _ in results.values())
    print(
        f"{title}: every deciding line in {len(held) - len(incomplete)} of {len(held)}, "
        f"some in {sum(map(any, held.values()))}; {size:,.0f} characters on average. "
        f"Incomplete: {', '.join(incomplete) or 'none'}"
    )


def main() -> None:
    briefed, briefless, changed, commented = {}, {}, 0, 0
    for name, case, root in cases_with_projects(parser_for(__doc__).parse_args()):
        places = list(deciding_places(case, root))
        briefed[name] = search(case, root, case["brief"]), places
        briefless[name] = search(case, root, ""), places
        edited = root / places[0][0]
        edited.write_bytes(b"# A new comment.\n" + edited.read_bytes())
        commented += is_reported_changed(case, root)
        use_variant(case, root, "changed")
        changed += is_reported_changed(case, root)
    report("With a brief", briefed)
    report("With no brief", briefless)
    print(f"source-changed: {changed} for changed code, {commented} for a new comment.")


if __name__ == "__main__":
    main()
