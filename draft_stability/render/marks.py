"""A section's badge and banner as plain words, before any markup.

The badge gives the rule: who may write. The banner's line gives what is known of the text.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from draft_stability.config.labels import is_reworded
from draft_stability.config.options import Options
from draft_stability.config.rules import Settings
from draft_stability.gate.checks import checks_of
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses
from draft_stability.model.page import TOP_ID, Page, Section
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry
from draft_stability.render.details import (
    RECORD_UNREADABLE,
    Labels,
    check_state,
    contradictions_in,
    has_own_measurement,
    label_name,
    reasons_for,
)
from draft_stability.render.disclosure import Disclosure, Disclosures
from draft_stability.render.scores import rounded_score, score_decided


class Note(NamedTuple):
    """A score or a word of warning in a badge. `stability-<kind>` is its CSS class."""

    kind: str
    text: str


class Mark(NamedTuple):
    """What readers see under one heading."""

    verdict: str
    is_contradicted: bool = False
    label: str = ""
    """The badge's words. Empty when this section shows no badge."""
    notes: tuple[Note, ...] = ()
    warning: str = ""
    """The stressed start of the banner's line."""
    summary: str = ""
    """The middle of that line."""
    contact: str = ""
    """The end of that line, which is kept in one piece."""
    details: tuple[str, ...] = ()
    """What the open banner lists. Empty when this section shows no banner."""

    @property
    def is_empty(self) -> bool:
        """Whether it shows neither a badge nor a banner."""
        return not (self.label or self.details)

    def as_text(self) -> str:
        """Give the mark as one line, for formats in which nothing can be folded away."""
        words = ", ".join([self.label, *(note.text for note in self.notes)])
        badge = f"[{words}]" if words else ""
        return " ".join(filter(None, [badge, self.warning, self.summary, self.contact]))


def marks_for(
    page: Page, statuses: Statuses, disclosures: Disclosures, options: Options, has_title: bool
) -> dict[str, Mark]:
    """Give the mark of each section that gets one, by id.

    Text above a title is a logo or some links, so it gets one only if there is something to tell.
    """
    marks = {}
    for section in page.sections:
        status = statuses[section.key]
        disclosure = disclosures.get(section.key, Disclosure.UNSTATED)
        is_above_title = has_title and section.id == TOP_ID
        is_unmeasured = status.verdict is Verdict.UNMEASURED
        if is_above_title and is_unmeasured and not _needs_warning(status, disclosure):
            continue
        marks[section.id] = mark_for(status, options, disclosure)
    return marks


def unmeasured_mark(page: Page, options: Options) -> Mark:
    """Make the mark for a heading that appears only after the gate has run."""
    section = Section(page.name, id="", title="", parent=None, anchor="", path=page.path, line=1)
    return mark_for(SectionStatus(page, section, Settings(), Entry(), Entry(), Basis.NONE), options)


def mark_for(
    status: SectionStatus, options: Options, disclosure: Disclosure = Disclosure.UNSTATED
) -> Mark:
    """Make a section's mark."""
    labels, name = options.labels, label_name(status)
    has_something_to_tell = (
        status.verdict not in (Verdict.UNMEASURED, Verdict.EXEMPT)
        or name == RECORD_UNREADABLE
        or _needs_warning(status, disclosure)
        or bool(checks_of(status))
    )
    values_that_show = ("all", "measured") if has_something_to_tell else ("all",)
    has_badge = options.badges in values_that_show
    has_banner = options.banners in values_that_show
    label = labels[f"badge_{name}"] if has_badge else ""
    notes = tuple(_notes(status, disclosure, labels, has_banner)) if has_badge else ()
    if not has_banner:
        return Mark(status.verdict.slug, bool(status.contradicted), label, notes)

    rule, contact = labels[f"owner_{name}"], status.settings.contact
    # The badge gives the rule, so the line has it only where it adds something.
    is_rule_in_line = (
        not has_badge
        or status.verdict is Verdict.MODEL_OUTLINE
        or is_reworded(labels, f"owner_{name}")
    )
    in_line, in_details = ([rule], []) if is_rule_in_line else ([], [rule])
    return Mark(
        status.verdict.slug,
        bool(status.contradicted),
        label,
        notes,
        warning=" ".join(_warnings(status, disclosure, labels)),
        summary=" ".join([*in_line, *_summary(status, disclosure, options)]),
        contact=labels["contact"].format(contact=contact) if contact else "",
        details=(*contradictions_in(status, options), *in_details, *reasons_for(status, options)),
    )


def _model_text(status: SectionStatus, disclosure: Disclosure) -> Disclosure | None:
    """Give how sure readers may be of model text, or None if they are told of none."""
    if status.settings.written_by == "model":
        return Disclosure.MODEL
    return disclosure if disclosure in (Disclosure.MODEL, Disclosure.POSSIBLY_MODEL) else None


def _needs_warning(status: SectionStatus, disclosure: Disclosure) -> bool:
    return bool(status.contradicted or _model_text(status, disclosure))


def _notes(
    status: SectionStatus, disclosure: Disclosure, labels: Labels, has_banner: bool
) -> Iterator[Note]:
    """Give what follows the label in a badge."""
    if status.contradicted:
        yield Note("contradicted", labels["badge_contradicted"])
    elif has_own_measurement(status) and score_decided(status.measurement):
        yield Note("score", f"{rounded_score(status.measurement):.2f}")
    if not has_banner and (model_text := _model_text(status, disclosure)):
        yield Note("model-text", labels[f"badge_text_{model_text.value}"])
    if status.changed_inputs:
        yield Note("stale", labels["badge_stale"])
    if status.sources_unreadable:
        yield Note("unreadable", labels["badge_unreadable"])


def _warnings(status: SectionStatus, disclosure: Disclosure, labels: Labels) -> Iterator[str]:
    if status.contradicted:
        yield labels["contradicted"]
    if status.settings.written_by == "model":
        yield labels["declared"]
    elif model_text := _model_text(status, disclosure):
        yield labels[f"text_{model_text.value}"]


def _summary(status: SectionStatus, disclosure: Disclosure, options: Options) -> Iterator[str]:
    """Give the line's sentences on approval, authorship and checks."""
    labels = options.labels
    if status.approval:
        yield labels["approved"].format(by=status.approval.by)
    else:
        if not _model_text(status, disclosure):
            yield from _unknown_author(status.verdict, disclosure, labels)
        if options.require_approval and status.verdict is Verdict.MODEL_DRAFT:
            yield labels["approval_awaited"]
    if checks := checks_of(status):
        tally = Counter(check_state(check, labels) for check in checks)
        yield labels["checks"].format(tally=", ".join(f"{n} {state}" for state, n in tally.items()))


def _unknown_author(verdict: Verdict, disclosure: Disclosure, labels: Labels) -> Iterator[str]:
    """Say that no author is named, unless that would put English in a translated line."""
    name = f"text_{disclosure.value}"
    if is_reworded(labels, name) or not is_reworded(labels, f"owner_{verdict.name.lower()}"):
        yield labels[name]
