"""The overview page: coverage by verdict, and what needs attention."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from draft_stability.config.options import Options
from draft_stability.gate.ownership import SectionStatus, Statuses
from draft_stability.gate.upkeep import awaiting_approval
from draft_stability.model.page import Page, Section
from draft_stability.model.verdicts import Verdict
from draft_stability.render.details import RECORD_UNREADABLE, label_name

OVERVIEW_MARKER = r"<!--\s*stability-overview\s*-->"
MAX_ROWS_AT_ONCE = 100

Linker = Callable[[Section], str | None]
"""The address of a section from the overview's own page, or None if readers cannot see it."""


class OverviewRow(NamedTuple):
    """A link to a section, or a row that opens: a page, or a range of pages or of sections."""

    title: str
    link: str = ""
    note: str = ""
    rows: "tuple[OverviewRow, ...]" = ()
    size: int = 1
    """How many sections it stands for."""


def folded(title: str, rows: Sequence[OverviewRow]) -> OverviewRow:
    """Make a row that opens to others. More than a reader can look through are cut into ranges."""
    if len(rows) > MAX_ROWS_AT_ONCE:
        runs = (rows[at : at + MAX_ROWS_AT_ONCE] for at in range(0, len(rows), MAX_ROWS_AT_ONCE))
        rows = [
            folded(f"{run[0].title} … {run[-1].title}", run) if run[1:] else run[0] for run in runs
        ]
    return OverviewRow(title, rows=tuple(rows), size=sum(row.size for row in rows))


class VerdictShare(NamedTuple):
    """The sections that have one verdict."""

    verdict: str
    label: str
    meaning: str
    percent: int
    sections: OverviewRow


class Overview(NamedTuple):
    """The whole site in figures and lists."""

    coverage: str
    shares: tuple[VerdictShare, ...]
    attention: tuple[tuple[str, OverviewRow], ...]
    """Titled lists: what is contradicted, stale or not checked, and what awaits approval."""

    def as_text(self) -> Iterator[str]:
        """Give the overview as lines, for formats without HTML."""
        yield self.coverage
        for share in self.shares:
            yield f"{share.label}: {share.sections.size} ({share.percent}%). {share.meaning}"
        for title, sections in self.attention:
            yield title
            yield from (f"{page.title}: {'; '.join(_titles_in(page))}" for page in sections.rows)


def _titles_in(row: OverviewRow) -> list[str]:
    return [title for below in row.rows for title in _titles_in(below)] or [row.title]


def overview_of(
    statuses: Statuses, options: Options, link: Linker, titles: Mapping[str, str]
) -> Overview:
    """Sum up the sections of a site that readers can see."""
    labels = options.labels
    links = {
        key: address
        for key, status in statuses.items()
        if (address := link(status.section)) is not None
    }
    shown = [statuses[key] for key in links]
    page_titles = _page_titles(shown, titles)

    def listed(chosen: Iterable[SectionStatus]) -> OverviewRow:
        rows = defaultdict(list)
        for status in chosen:
            section = status.section
            note = labels["badge_contradicted"] if status.contradicted else ""
            title = section.title or labels["overview_top"]
            rows[section.page].append(OverviewRow(title, links[section.key], note))
        in_order = (name for name in page_titles if name in rows)
        return folded("", [folded(page_titles[name], rows[name]) for name in in_order])

    shares = []
    for verdict in Verdict:
        name = verdict.name.lower()
        label, meaning = labels[f"badge_{name}"], labels[f"owner_{name}"]
        sections = listed(s for s in shown if label_name(s) == name)
        percent = round(100 * sections.size / max(1, len(shown)))
        shares.append(VerdictShare(verdict.slug, label, meaning, percent, sections))
    required = {status.section.key for status in awaiting_approval(statuses, options)}
    required |= {s.section.key for s in shown if s.settings.sealed and not s.approval}
    attention = {
        "contradicted": listed(s for s in shown if s.contradicted),
        "stale": listed(s for s in shown if s.changed_inputs),
        "unreadable": listed(s for s in shown if s.sources_unreadable),
        RECORD_UNREADABLE: listed(s for s in shown if label_name(s) == RECORD_UNREADABLE),
        "waiting": listed(s for s in shown if s.section.key in required or s.approval_has_lapsed),
    }
    # A count of 0 reads as a clean result, so it is given only for what this build checked.
    checked = {"waiting"} if attention["unreadable"].size else {"stale", "waiting"}
    covered = sum(status.verdict is not Verdict.UNMEASURED for status in shown)
    return Overview(
        coverage=labels["overview_coverage"].format(covered=covered, total=len(shown)),
        shares=tuple(shares),
        attention=tuple(
            (labels[f"overview_{name}"].format(count=sections.size), sections)
            for name, sections in attention.items()
            if sections.size or name in checked
        ),
    )


def _page_titles(shown: Sequence[SectionStatus], titles: Mapping[str, str]) -> dict[str, str]:
    """Give each page's title, in the navigation's order. A shared title gains the page's path."""
    pages = {status.page.name: status.page for status in shown}
    in_order = [name for name in dict.fromkeys([*titles, *pages]) if name in pages]
    plain = {name: titles.get(name) or _first_heading(pages[name]) for name in in_order}
    uses = Counter(plain.values())
    return {
        name: title if uses[title] == 1 else f"{title} ({name.rpartition('.')[0] or name})"
        for name, title in plain.items()
    }


def _first_heading(page: Page) -> str:
    return next((section.title for section in page.sections if section.title), page.name)
