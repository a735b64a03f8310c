"""`explain`: the evidence for one section's verdict, and the assignment that follows."""

from argparse import Namespace
from collections.abc import Iterable

from draft_stability.assessment import assess
from draft_stability.cli.arguments import Commands, add_command
from draft_stability.cli.outcomes import phrasing_line
from draft_stability.cli.output import check_data, check_notes, figure, print_json, print_table
from draft_stability.cli.targets import section_at
from draft_stability.errors import StabilityError
from draft_stability.findings import printable
from draft_stability.gate.assignment import ASSIGNMENTS, outline_of
from draft_stability.gate.checks import checks_of
from draft_stability.gate.ownership import Basis, Standing
from draft_stability.hosts import load_site
from draft_stability.records.model import Entry, as_data
from draft_stability.records.store import Store
from draft_stability.verdicts import Verdict

_GROUNDS = {
    Basis.PIN: "A pin or rule says `owner: human`.",
    Basis.EXEMPTION: "A pin or rule says `exempt`.",
    Basis.PARENT: "It was added under '{title}' after that was measured, and inherits its verdict.",
    Basis.COMMENT: "A comment record says so. It holds no drafts.",
    Basis.NONE: "It has no measurement.",
}


def add_commands(commands: Commands) -> None:
    add_command(commands, "explain", run).add_argument("target", metavar="PATH#SECTION")


def run(arguments: Namespace) -> int:
    """Show the evidence for a section's verdict, and the assignment that follows."""
    site = load_site(arguments.config_file)
    ledger, standings = assess(site)
    if ledger.errors:
        raise StabilityError("\n".join(map(str, ledger.errors)))
    standing = standings[section_at(site, arguments.target).key]
    measurement, verdict = standing.measurement, standing.verdict
    ground = _GROUNDS.get(standing.basis)
    why = ground.format(title=measurement.title) if ground else measurement.why
    offer = _offer(standing, ledger.store)
    if arguments.format == "json":
        print_json(
            {
                "page": standing.section.page,
                "id": standing.section.id,
                "verdict": verdict.value,
                "why": why,
                "stale": standing.stale,
                "assignment": ASSIGNMENTS[verdict],
                "offer": offer,
                "checks": list(map(check_data, checks_of(standing))),
                "record": as_data(measurement),
            }
        )
        return 0
    print(printable(f"{standing.section.address}: {verdict.value}"))
    print(printable(why))
    _print_evidence(standing, measurement)
    _print_checks(standing)
    print(f"\nAssignment: {ASSIGNMENTS[verdict]}")
    if offer:
        whole = verdict is Verdict.MODEL_DRAFT
        print(f"\n{'The most central draft' if whole else 'An outline'} (model-written):\n")
        print(*(printable(line.expandtabs()) for line in offer.split("\n")), sep="\n")
    return 0


def _offer(standing: Standing, store: Store) -> str | None:
    draft = store.drafts_by_digest.get(standing.entry.central)
    if draft and standing.verdict is Verdict.MODEL_DRAFT:
        return draft.text
    if draft and standing.verdict is Verdict.MODEL_OUTLINE:
        return outline_of(draft.text)
    return None


def _print_evidence(standing: Standing, entry: Entry) -> None:
    if entry.samples:
        by = f" by {entry.model}" if entry.model else ""
        scores = f"Stability {figure(entry.stability)}, wording {figure(entry.wording)}"
        print(printable(f"{scores}, from {entry.samples} drafts{by}."))
    for number, dispute in enumerate(entry.disputes, 1):
        print(f"\nCompeting claims, {number} of {len(entry.disputes)}:")
        rows = [(" ".join(f"#{n}" for n in claim.drafts), claim.says) for claim in dispute]
        print_table(("  DRAFTS", "SAY"), [(f"  {drafts}", says) for drafts, says in rows])
    _print_list("Open questions", entry.open_questions)
    _print_list("Cautions", _cautions(standing, entry))
    if entry.phrasing:
        wordings = (f"{item.verdict.short}: {item.brief}" for item in entry.phrasing.wordings)
        _print_list(phrasing_line(entry.phrasing).rstrip("."), wordings)
    if approval := standing.approval:
        print(printable(f"Approved by {approval.by}: {approval.reason}"))


def _print_checks(standing: Standing) -> None:
    for check in checks_of(standing):
        print("\n" + printable(f'Check "{check.assertion}": {check.state.value}.'))
        if result := check.result:
            scores = f"Score {result.score:.2f}, margin {result.margin:.2f}"
            notes = "; ".join(filter(None, [result.method, check_notes(check)]))
            print(printable(f"  {scores}, by {result.judge} ({notes})."))
            rows = [(f"  {figure(item.score)}", item.wording) for item in result.variants]
            print_table(("  SCORE", "WORDING"), rows)


def _cautions(standing: Standing, entry: Entry) -> Iterable[str]:
    yield from entry.cautions
    if standing.stale:
        yield f"Stale: its {' and '.join(standing.stale)} changed after it was measured."
    if entry.drifted_from is not None:
        yield f"Drift in the sources: the score fell from {figure(entry.drifted_from)}."
    if entry.narrowed:
        yield "Its sources were narrowed to fit `source_budget`, so a gap may be in what was cut."
    if entry.latest_verdict:
        yield f"`--release` would loosen the verdict to {entry.latest_verdict.short}."


def _print_list(title: str, items: Iterable[str]) -> None:
    if lines := [f"  - {printable(item)}" for item in items]:
        print(f"\n{title}:", *lines, sep="\n")
