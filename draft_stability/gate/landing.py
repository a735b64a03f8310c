"""What a strict build will find once a branch has been squashed."""

from collections.abc import Iterator
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.gate.provenance import text_findings
from draft_stability.gate.review import Review, review, with_fail_on
from draft_stability.history.checkout import Base
from draft_stability.history.squashes import coming_squash
from draft_stability.model.findings import Finding
from draft_stability.model.remedies import Remedy
from draft_stability.model.site import Site

_ADVICE = "Move the change to a pull request that no agent signs, or have a person sign it off: {}"


def landing_reports(site: Site, base: Base, gate: Review) -> Iterator[Finding]:
    """Run the gate on the branch as one commit, and report the text that only then fails."""
    squash = coming_squash(base.repository, base.commit, site.options)
    if squash is None:
        return
    reported = {
        (text.status.section.key, number)
        for text in gate.baseline.remaining(gate.model_texts)
        for number in text.sentences
        if not text.origin.notice
    }
    landed = review(site, squash=squash)
    fresh = []
    for text in landed.baseline.remaining(landed.model_texts):
        key = text.status.section.key
        if numbers := tuple(n for n in text.sentences if (key, n) not in reported):
            fresh.append(replace(text, sentences=numbers))
    for finding in with_fail_on(text_findings(fresh), site.options):
        if not finding.notice:
            yield replace(
                finding,
                code=Code.SQUASHED_MODEL_TEXT,
                statement="This project squashes, and a squash does not show who wrote what. An "
                "agent signed part of this branch, so once it lands this protected text will fail "
                "a strict build, whoever wrote it" + ("" if finding.excerpt else "."),
                commit=squash.signed.name,
                evidence=squash.signed.description,
                remedy=Remedy(_ADVICE, finding.remedy.commands),
            )
