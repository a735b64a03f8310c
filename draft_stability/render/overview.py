"""The overview page: coverage by verdict, and what needs attention."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from draft_stability.gate.ownership import Standing, Standings
from draft_stability.gate.upkeep import awaiting_approval
from draft_stability.render.marks import is_shown
from draft_stability.sections.model import Section
from draft_stability.site import Site
from draft_stability.verdicts import Verdict

OVERVIEW_MARKER = r"<!--\s*stability-overview\s*-->"

Linker = Callable[[Section], str]
"""The address of a section, from the overview's own page."""


@dataclass(frozen=True)
class Row:
    page: str
    title: str
    link: str
    verdict: str
    label: str


@dataclass(frozen=True)
class Share:
    verdict: str
    label: str
    meaning: str
    percent: int
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Overview:
    coverage: str
    shares: tuple[Share, ...]
    attention: tuple[tuple[str, tuple[Row, ...]], ...]
    """Titled lists: what is stale, and what awaits approval."""

    def as_text(self) -> Iterator[str]:
        """For formats without HTML."""
        yield self.coverage
        for share in self.shares:
            yield f"{share.label}: {len(share.rows)} ({share.percent}%). {share.meaning}"
        for title, rows in self.attention:
            yield " ".join([title, "; ".join(f"{row.title} ({row.page})" for row in rows)])


def overview_of(site: Site, standings: Standings, link: Linker) -> Overview:
    labels = site.options.labels
    shown = [s for s in standings.values() if is_shown(site.pages[s.section.page], s)]

    def rows(chosen: list[Standing]) -> tuple[Row, ...]:
        return tuple(
            Row(
                page=standing.section.page,
                title=standing.section.title or labels["overview_top"],
                link=link(standing.section),
                verdict=standing.verdict.slug,
                label=labels[f"badge_{standing.verdict.name.lower()}"],
            )
            for standing in chosen
        )

    shares = []
    for verdict in Verdict:
        own, name = rows([s for s in shown if s.verdict is verdict]), verdict.name.lower()
        percent = round(100 * len(own) / max(1, len(shown)))
        shares.append(
            Share(verdict.slug, labels[f"badge_{name}"], labels[f"owner_{name}"], percent, own)
        )
    stale = rows([standing for standing in shown if standing.stale])
    required = {standing.section.key for standing in awaiting_approval(site, standings)}
    waiting = rows([s for s in shown if s.section.key in required or s.approval_has_lapsed])
    covered = sum(standing.verdict is not Verdict.UNMEASURED for standing in shown)
    return Overview(
        coverage=labels["overview_coverage"].format(covered=covered, total=len(shown)),
        shares=tuple(shares),
        attention=(
            (labels["overview_stale"].format(count=len(stale)), stale),
            (labels["overview_waiting"].format(count=len(waiting)), waiting),
        ),
    )
