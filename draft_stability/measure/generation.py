"""`generate: missing|stale`: measuring inside a build.

A record is rewritten only when its content changes, and a failure writes nothing, so the
rebuild that `mkdocs serve` starts after a new record finds nothing to do.
"""

from collections.abc import Iterator

from draft_stability.config.codes import Code
from draft_stability.gate.assessment import assess, reading_errors
from draft_stability.llm.replies import BackendError
from draft_stability.measure.measuring import Measurer
from draft_stability.measure.plan import Scope
from draft_stability.model.findings import Finding
from draft_stability.model.page import first_of
from draft_stability.model.site import Site
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import shown


def generate(site: Site) -> Iterator[Finding]:
    """Measure what the `generate` option asks for, and report how that went."""
    records, statuses = assess(site)
    # The gate reports these. Measuring could overwrite a record, or ignore a pin.
    if reading_errors(site.pages, records):
        return
    line = site.paths.config_line("generate")
    try:
        scope = Scope[site.options.generate.upper()]
        measurer = Measurer(site)
        results = measurer.measure(measurer.plan(statuses, site.sections(), scope))
    except BackendError as error:
        yield _backend_failed(site, line, str(error))
        return
    except StabilityError as error:
        yield Finding(
            Code.GENERATION_FAILED, site.paths.config_file, line, f"Cannot measure: {error}"
        )
        return
    if results.outcomes:
        message = (
            f"Measured {len(results.outcomes)} section(s) in {measurer.client.usage.calls} "
            f"call(s). Commit {shown(site.paths.record_dir)} to keep the records."
        )
        yield Finding(Code.GENERATED, site.paths.config_file, line, message, notice=True)
    for cause, sections in results.failures.items():
        yield _backend_failed(site, line, f"no new verdict for {first_of(sections)}: {cause}")


def _backend_failed(site: Site, line: int, cause: str) -> Finding:
    message = f"The backend failed, so the committed records stand: {cause}"
    return Finding(Code.GENERATION_FAILED, site.paths.config_file, line, message, notice=True)
