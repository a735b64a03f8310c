"""A section's badge and banner as plain words, before any markup.

The badge gives the rule: who may write. The banner's line gives what is known of the text.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple
from urllib.parse import quote

from draft_stability.config.options import Options
from draft_stability.config.rules import Settings
from draft_stability.gate.checks import checks_of
from draft_stability.gate.ownership import Basis, SectionStatus, Statuses
from draft_stability.model.page import TOP_ID, Page, Section, SectionKey
from draft_stability.model.verdicts import Verdict
from draft_stability.records.model import Entry
from draft_stability.render import details
from draft_stability.render.details import Labels

_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_MAIL_ADDRESS = re.compile(r"(?:mailto:)?([\w.+'%-]+@[\w-]+(?:\.[\w-]+)+)", re.IGNORECASE)


class Disclosure(Enum):
    """What may be said of who wrote a section. No evidence shows that a person did."""

    UNSTATED = "unstated"
    """Nothing: either there is no evidence, or it was not sought, or the site keeps it back."""
    UNKNOWN = "unknown"
    """All evidence was sought, and there is none."""
    POSSIBLY_MODEL = "possibly_model"
    MODEL = "model"


_MODEL_TEXT = (Disclosure.MODEL, Disclosure.POSSIBLY_MODEL)
Disclosures = Mapping[SectionKey, Disclosure]
"""A section that is missing counts as `UNSTATED`."""


class BadgeNote(NamedTuple):
    """A score or a word of warning in a badge. `stability-<kind>` is its CSS class."""

    kind: str
    text: str


class Mark(NamedTuple):
    """What readers see under one heading."""

    verdict: str
    is_contradicted: bool = False
    label: str = ""
    """The badge's words. Empty when this section shows no badge."""
    notes: tuple[BadgeNote, ...] = ()
    warning: str = ""
    """The stressed start of the banner's line."""
    summary: str = ""
    """The middle of that line."""
    contact: str = ""
    """Whom to ask, as a sentence that follows the line."""
    address: str = ""
    """The part of that sentence that is a link, if any."""
    link: str = ""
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
    page: Page, statuses: Statuses, disclosures: Disclosures, options: Options
) -> dict[str, Mark]:
    """Give the mark of each section that gets one, by id."""
    return {
        section.id: mark_for(statuses[section.key], options, disclosures)
        for section in page.sections
        if takes_mark(statuses[section.key], disclosures)
    }


def takes_mark(status: SectionStatus, disclosures: Disclosures) -> bool:
    """Say whether a section can show a mark. A logo or links above a title seldom need one."""
    sections = status.page.sections
    is_above_title = status.section.id == TOP_ID and len(sections) > 1 and sections[1].level == 1
    if not is_above_title or status.verdict is not Verdict.UNMEASURED:
        return True
    return _is_flagged(status, disclosures) or bool(status.statements or status.entry.approval)


def unmeasured_mark(page: Page, options: Options) -> Mark:
    """Make the mark for a heading that appears only after the gate has run."""
    section = Section("", 0, "", page.path, 1, page=page.name, id="")
    status = SectionStatus(page, section, Settings(), Entry(), Entry(), Basis.NONE)
    return mark_for(status, options, {})


def mark_for(status: SectionStatus, options: Options, disclosures: Disclosures) -> Mark:
    """Make a section's mark."""
    labels, name = options.labels, details.label_name(status)
    disclosure, facts = _disclosure(status, disclosures), list(_facts(status, options))
    is_notable = name not in ("unmeasured", "exempt") or _is_flagged(status, disclosures)
    has_badge = options.badges == "all" or (options.badges == "measured" and is_notable)
    has_banner = options.banners == "all" or (
        options.banners == "measured" and (is_notable or bool(facts))
    )
    label = labels[f"badge_{name}"] if has_badge else ""
    notes = tuple(_notes(status, disclosure, labels, has_banner)) if has_badge else ()
    mark = Mark(status.verdict.slug, bool(status.contradicted), label, notes)
    if not has_banner:
        return mark

    # The line is for what the badge does not say. All else waits in the open banner.
    rules = [labels[f"owner_{name}"], *([labels["sealed"]] if status.settings.sealed else [])]
    is_badge_enough = has_badge and status.verdict is not Verdict.MODEL_OUTLINE
    are_rules_in_line = (is_notable and not has_badge) or not (facts or is_badge_enough)
    line, rest = ([*rules, *facts], []) if are_rules_in_line else (facts, rules)
    rest = [*rest, *details.reasons_for(status, options)]
    warning = " ".join(_warnings(status, disclosure, labels))
    if disclosure not in _MODEL_TEXT and not status.approval:
        (rest if facts or warning else line).append(labels[f"text_{disclosure.value}"])
    contact = status.settings.contact
    link = _link_to(contact) if contact else ""
    return mark._replace(
        warning=warning,
        summary=" ".join(line),
        contact=labels["contact"].format(contact=contact) if contact else "",
        address=contact if contact and link else "",
        link=link,
        # The trace may also be the reason for the verdict, which is said once.
        details=tuple(dict.fromkeys([*details.trace_of(status, options), *rest])),
    )


def _disclosure(status: SectionStatus, disclosures: Disclosures) -> Disclosure:
    if status.settings.written_by == "model":
        return Disclosure.MODEL
    return disclosures.get(status.section.key, Disclosure.UNSTATED)


def _is_flagged(status: SectionStatus, disclosures: Disclosures) -> bool:
    """Say whether a section needs a badge, whatever its verdict."""
    has_model_text = _disclosure(status, disclosures) in _MODEL_TEXT
    return (
        has_model_text or status.settings.sealed or bool(status.contradicted or checks_of(status))
    )


def _notes(
    status: SectionStatus, disclosure: Disclosure, labels: Labels, has_banner: bool
) -> Iterator[BadgeNote]:
    """Give what follows the label in a badge."""
    if status.contradicted:
        yield BadgeNote("contradicted", labels["badge_contradicted"])
    elif details.has_own_measurement(status) and details.score_decided(status.measurement):
        yield BadgeNote("score", f"{details.rounded_score(status.measurement):.2f}")
    if status.settings.sealed:
        yield BadgeNote("sealed", labels["badge_sealed"])
    if not has_banner and disclosure in _MODEL_TEXT:
        yield BadgeNote("model-text", labels[f"badge_text_{disclosure.value}"])
    if status.changed_inputs:
        yield BadgeNote("stale", labels["badge_stale"])
    if status.sources_unreadable:
        yield BadgeNote("unreadable", labels["badge_unreadable"])


def _warnings(status: SectionStatus, disclosure: Disclosure, labels: Labels) -> Iterator[str]:
    if status.contradicted:
        yield labels["contradicted"]
    if status.settings.written_by == "model":
        yield labels["declared"]
    elif disclosure in _MODEL_TEXT:
        yield labels[f"text_{disclosure.value}"]


def _facts(status: SectionStatus, options: Options) -> Iterator[str]:
    """Give the line's sentences on the trace, the approval and checks."""
    labels, count = options.labels, len(details.borne_out(status))
    if count or (status.unsourced and status.is_traced):
        label = labels["traced" if status.is_traced else "traced_in_part"]
        yield label.format(count=count, total=len(status.statements))
    is_required = options.require_approval and status.verdict is Verdict.MODEL_DRAFT
    if status.approval:
        yield labels["approved"].format(by=status.approval.by)
    elif status.approval_has_lapsed:
        yield labels["approval_lapsed"]
    elif is_required or status.settings.sealed:
        yield labels["approval_awaited"]
    if checks := checks_of(status):
        tally = Counter(details.check_state(check, labels) for check in checks)
        yield labels["checks"].format(tally=", ".join(f"{n} {state}" for state, n in tally.items()))


def _link_to(contact: str) -> str:
    """Give the link for a contact that is a web or mail address. No other scheme is linked."""
    if mail := _MAIL_ADDRESS.fullmatch(contact):
        return f"mailto:{quote(mail[1], safe='@+')}"
    return contact if _WEB_ADDRESS.fullmatch(contact) else ""
