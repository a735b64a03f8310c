"""`judge` runs the checks in plain language, and `audit` measures how far to trust the judge."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import starmap

from draft_stability.cli import calls
from draft_stability.cli.describing import check_data, check_notes, check_state
from draft_stability.cli.loading import trusted_statuses
from draft_stability.cli.output import Result, figure, table
from draft_stability.cli.targets import key_data, sections_at
from draft_stability.config.codes import Code
from draft_stability.gate.checks import Check, checks_of
from draft_stability.gate.review import review
from draft_stability.judging.audit import experiments, scores
from draft_stability.judging.checks import Control, Judgement, run_checks, store_judgement
from draft_stability.judging.items import read_items, site_items
from draft_stability.model.page import Section
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown


def judge(arguments: Namespace) -> Result:
    """Have a model judge each section's checks, and store the results."""
    site = calls.site_for_calls(arguments)
    model = calls.judge_of(site, arguments)
    sections, statuses = sections_at(site, arguments.paths), trusted_statuses(site)
    if arguments.control:
        # The control counts for all of the judge's results, so a few checks must not decide it.
        judged = (
            status.section
            for status in statuses.values()
            if any(result.judge_id == model.id for result in status.entry.checks)
        )
        sections = list({section.key: section for section in (*sections, *judged)}.values())
    items = site_items(statuses, sections)

    def conclude(judgement: Judgement) -> Result:
        store_judgement(site, model, items, judgement)
        # The gate's own view, so that what the baseline accepts does not fail here either.
        gate, control = review(site), judgement.control
        rows = [(one, check) for one in sections for check in checks_of(gate.statuses[one.key])]
        data = {
            "checks": [key_data(section) | check_data(check) for section, check in rows],
            "control": control and {**asdict(control), "sensitive": control.sensitive},
        }
        errors = [
            f"no new result for {count} of {len(items)} checks: {cause}"
            for cause, count in Counter(judgement.failures.values()).items()
        ]
        if judgement.control_failure:
            errors.append(f"the control was not finished: {judgement.control_failure}")
        failed = {(one.path, one.section) for one in gate.findings if one.code is Code.CHECK_FAILED}
        fails = any((section.path, section.id) in failed for section in sections)
        return Result(data, _result_lines(rows, control), int(fails), errors)

    ask = partial(run_checks, model, list(items), arguments.control)
    return calls.run_calls(model, {"checks": len(items)}, ask, conclude)


def _result_lines(rows: Sequence[tuple[Section, Check]], control: Control | None) -> Iterator[str]:
    if not rows:
        yield "No section has `checks`. Add them in a rule or a pin."
        return
    yield from table(("SECTION", "CHECK", "STATE", "SCORE", "NOTES"), starmap(_cells, rows))
    if control:
        yield (
            f"Control: pass became fail, or the reverse, for {control.control_share:.0%} of "
            f"negated or swapped assertions and {control.rewording_share:.0%} of rewordings."
        )
        if control.sensitive:
            yield "The judge reacts to what is asserted."
        else:
            yield "The judge is insensitive, so its results fail no build."


def _cells(section: Section, check: Check) -> tuple[str, ...]:
    score, notes = figure(check.result.score if check.result else None), check_notes(check)
    return section.address, check.assertion, check_state(check), score, "; ".join(notes)


def audit(arguments: Namespace) -> Result:
    """Measure a judge's noise, its response to rewording and length, and its validity."""
    try:  # here, since `judge` works without the extra
        from draft_stability.judging.audit import conclusion, figures
    except ImportError as error:
        cause = f"this needs the 'audit' extra of draft-stability ({error})."
        raise StabilityError(cause) from None
    if sum(map(bool, (arguments.paths, arguments.items, arguments.scores))) > 1:
        raise StabilityError("give pages or one file, not both.")
    if arguments.scores and arguments.dry_run:
        raise StabilityError("--scores calls no model, so it has no dry run.")

    def analysis(rows: Sequence[scores.Row]) -> Result:
        audits, picture = figures.audits_of(rows), arguments.out / "audit.png"
        conclusion.draw(audits, picture)
        judges, lines = {}, []
        for name, found in audits.items():
            verdict = conclusion.conclusion_of(found)
            judges[name] = {**found.as_data(), "conclusion": verdict}
            header = ("  FIGURE", "VALUE", "95% INTERVAL", "N")
            lines += [f"{name}: {verdict}", *table(header, conclusion.table_of(found)), ""]
        return Result({"judges": judges}, [*lines, f"Plot: {shown(picture)}"])

    if arguments.scores:
        return analysis(scores.read_scores(arguments.scores))
    site = calls.site_for_calls(arguments)
    model = calls.judge_of(site, arguments)
    if arguments.items:
        items = read_items(arguments.items)
    else:
        items = list(site_items(trusted_statuses(site), sections_at(site, arguments.paths)))
    if not items:
        raise StabilityError("there is nothing to audit. Add `checks`, or give --items FILE.")
    path = arguments.out / "scores.csv"
    # Other judges' rows are kept, so that judges can be compared.
    earlier = scores.read_scores(path) if path.exists() else []

    def conclude(new: Sequence[scores.Row]) -> Result:
        rows = [*(row for row in earlier if row.judge != new[0].judge), *new]
        scores.write_scores(path, rows)
        result = analysis(rows)
        return result._replace(lines=[*result.lines, f"Scores: {shown(path)}"])

    ask = partial(experiments.run_experiments, model, items)
    return calls.run_calls(model, {"items": len(items)}, ask, conclude)
