"""What the gate could not see, so that nothing passes in silence."""

from collections.abc import Iterator

from draft_stability.config.codes import Code
from draft_stability.gate.ownership import Statuses
from draft_stability.model.findings import Finding, section_called
from draft_stability.model.site import Site


def unseen_reports(statuses: Statuses) -> Iterator[Finding]:
    """Report protected text that the host could not get, or that readers get in translation."""
    translated = (it for it in statuses.values() if it.section.is_translated and it.is_protected)
    for status in {it.page.name: it for it in reversed(list(translated))}.values():
        message = (
            f"The {section_called(status.section.title)} is shown in translation, and only its "
            "original is traced. `check --base` sees changes to the translation."
        )
        yield status.section.finding(Code.UNTRACED, message, notice=True)
    pages = {status.page.name: status.page for status in statuses.values() if status.page.missing}
    for page in pages.values():
        for line, cause in page.missing:
            above = [it for it in page.sections if it.path == page.path and it.line <= line]
            suspects = (statuses[section.key] for section in above[-1:] or page.sections)
            if guarded := next((it for it in suspects if it.is_protected), None):
                message = f"Protected text is missing, so it cannot be checked: {cause}"
                yield Finding(Code.TEXT_MISSING, page.path, line or 1, message, guarded.section.id)


def base_notices(base: Site, site: Site) -> Iterator[Finding]:
    """Say what the base had to be read without."""
    if base.read_without:
        message = (
            f"The base was read without {', '.join(base.read_without)}, which is not installed. "
            "Changes to what that put on its pages were not seen."
        )
        yield Finding(Code.BASE_INCOMPLETE, site.paths.config_file, 1, message, notice=True)
