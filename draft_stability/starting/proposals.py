"""Rules for the pages that a project already has.

A wrong HUMAN rule fails builds, so a page's file name or whole title has to name its kind. A name
with several meanings, such as "terms" or "security", counts only if the page's text agrees.
"""

import glob
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from draft_stability.model.page import Page, Pages


@dataclass(frozen=True)
class Proposal:
    """A rule as a config would hold it, and why."""

    rule: Mapping[str, Any]
    reason: str

    @property
    def protects(self) -> bool:
        """Whether it keeps models out of its pages."""
        return self.rule.get("owner") == "human"


@dataclass(frozen=True)
class _PageKind:
    """How to know one kind of page, and the rule that it gets."""

    reason: str
    clear_names: str
    """A pattern for the file names and titles that always mean this kind."""
    vague_names: str
    """A pattern for those that may mean it."""
    telling_words: str
    """A pattern for what the text holds if a vague name means this kind."""
    keys: Mapping[str, Any] = field(default_factory=lambda: {"owner": "human"})

    def fits(self, names: list[str], text: str) -> bool:
        """Say whether a page with these names and this text is of this kind."""
        if any(re.fullmatch(self.clear_names, name) for name in names):
            return True
        is_named = any(re.fullmatch(self.vague_names, name) for name in names)
        return is_named and bool(re.search(rf"\b(?:{self.telling_words})", text))


_LEGAL_FOLDER = "legal"
_KINDS = (
    _PageKind(
        "A licence: its exact words are what users may rely on.",
        r"(\S+ ){0,3}licen[cs]e agreement|(mit|bsd|apache|isc|mpl|[al]?gpl)( \S+){0,2} licen[cs]e",
        r"licen[cs](es?|ing)|copying|copyright",
        r"copyright|warrant|redistribut|(licen[cs]ed|released|distributed|available) under"
        r"|(mit|bsd|apache|isc|mpl|[al]?gpl)\b",
    ),
    _PageKind(
        "Legal terms: they bind the project and its users.",
        r"terms (of (service|use|sale)|(and )?conditions)|eula|legal( notices?)?|impressum"
        r"|(acceptable use|refund|trademark) policy|(service level|data processing) agreement",
        r"terms|tos|sla|dpa|cla|disclaimer|imprint|trademarks?|refunds?",
        r"you (agree|accept|may not|must not)|liab(le|ilit)|warrant|governing law|agreement"
        r"|registered|uptime|business days|refund(s are|ed within)",
    ),
    _PageKind(
        "A privacy policy: it promises what happens to people's data.",
        r"(privacy|data protection) (policy|notice|statement)",
        r"privacy|cookie policy|data protection|gdpr",
        r"personal (data|information)|we (\w+ ){0,2}(collect|store|share|sell|keep|retain|track)",
    ),
    _PageKind(
        "A security policy: it says how flaws are reported and fixed.",
        r"(vulnerability|responsible|coordinated) disclosure( policy)?|security advisories"
        r"|report(ing)? (a )?(vulnerabilit(y|ies)|security (issues?|bugs?))",
        r"security( policy)?",
        r"(report|disclos)[^.]{0,80}(vulnerabilit|security (issue|bug|problem))|security@"
        r"|(vulnerabilit|security (issue|bug|problem))[^.]{0,80}(report|disclos)",
    ),
    _PageKind(
        "Security advice: readers trust what it calls safe.",
        r"security (considerations|guarantees)|threat model",
        r"security( model)?",
        r"threat model|attackers?\b|vulnerabilit",
    ),
    _PageKind(
        "A code of conduct: people are held to its words.",
        r"(\S+ ){0,2}code of conduct",
        r"conduct|coc|community guidelines",
        r"harass|unacceptable",
    ),
    _PageKind(
        "Governance: it says who decides.",
        r"project governance|bylaws",
        r"governance( model)?|charter",
        r"maintainers|steering|committers|core (team|developers)|vot(e|ing)",
    ),
    _PageKind(
        "A support or version policy: users plan upgrades on its promises.",
        r"(support|version(ing)?|release|deprecation|(backwards? )?compatibility|stability) policy"
        r"|api stability|end of life",
        r"support|supported (versions|releases)|versioning|stability|(backwards? )?compatibility"
        r"|release (process|cycle|schedule)",
        r"semantic versioning|semver|end.of.life|long.term support|security (fixes|updates|patches)"
        r"|breaking changes|(is|are) supported (for|until) \w+ (months|years)",
    ),
    # Agents add entries along with their changes, and `owner: human` would fail each of those.
    _PageKind(
        "A changelog: it describes past code, so it is not measured. Agents may add entries.",
        r"change ?log|release (notes|history)",
        r"changes|history|news|releases|what ?s new",
        r"(version |v)?\d+\.\d+\.\d+",
        {"exempt": True},
    ),
)


def proposals_for(pages: Pages) -> list[Proposal]:
    """Propose rules, those that protect first. Each matches at least one of the pages."""
    proposals = filter(None, (_proposal_for(pages[name]) for name in sorted(pages)))
    found = {proposal.rule["match"]: proposal for proposal in proposals}
    return sorted(found.values(), key=lambda proposal: not proposal.protects)


def _proposal_for(page: Page) -> Proposal | None:
    path = PurePosixPath(page.name)
    # Generated reference, such as the API of a module called `license`, gets no rule.
    if any(section.is_reference for section in page.sections):
        return None
    for folder in reversed(path.parents):
        if folder.name.lower() == _LEGAL_FOLDER:
            rule = {"match": f"{glob.escape(str(folder))}/**", "owner": "human"}
            return Proposal(rule, "Legal pages: they bind the project and its users.")
    stem = path.name.partition(".")[0]
    title = next((section.title for section in page.sections if section.title), "")
    name = path.parent.name if stem.lower() in ("index", "readme") else stem
    texts = (text for at in page.sections for text in (at.title, *(b.text for b in at.blocks)))
    text = " ".join(" ".join(texts).lower().split())
    kind = next((kind for kind in _KINDS if kind.fits([_words(name), _words(title)], text)), None)
    return Proposal({"match": glob.escape(page.name), **kind.keys}, kind.reason) if kind else None


def _words(name: str) -> str:
    """Reduce a file name or a title to its words, without a number that only sets the order."""
    return " ".join(re.findall(r"[^\W_]+", name.lower())).lstrip("0123456789 ")
