"""`generate: missing|stale`: measuring inside a build.

A record is rewritten only when its content changes, and a failure writes nothing, so the
rebuild that `mkdocs serve` starts after a new record finds nothing to do.
"""

from collections.abc import Iterator

from draft_stability.assessment import assess, reading_errors
from draft_stability.errors import StabilityError
from draft_stability.files import shown
from draft_stability.findings import Code, Finding
from draft_stability.sampling.backends import BackendError
from draft_stability.sampling.drafting import Drafter, first_of
from draft_stability.sampling.plan import Scope, make_plan
from draft_stability.site import Site


def generate(site: Site) -> Iterator[Finding]:
    ledger, standings = assess(site)
    # The gate reports these. Measuring could overwrite a record, or ignore a pin.
    if reading_errors(site, ledger):
        return
    line = site.config_line("generate")
    try:
        plan = make_plan(site, standings, site.sections(), Scope[site.options.generate.upper()])
        drafter = Drafter(site)
        results = drafter.measure(plan.jobs)
    except BackendError as error:
        yield _fallback(site, line, str(error))
        return
    except StabilityError as error:
        yield Finding(Code.GENERATION_FAILED, site.config_file, line, f"Cannot measure: {error}")
        return
    if results.outcomes:
        message = (
            f"Measured {len(results.outcomes)} section(s) in {drafter.sampler.usage.calls} "
            f"call(s). Commit {shown(site.record_dir)} to keep the records."
        )
        yield Finding(Code.GENERATED, site.config_file, line, message, notice=True)
    for cause, sections in results.failures.items():
        yield _fallback(site, line, f"no new verdict for {first_of(sections)}: {cause}")


def _fallback(site: Site, line: int, cause: str) -> Finding:
    message = f"The backend failed, so the committed records stand: {cause}"
    return Finding(Code.GENERATION_FAILED, site.config_file, line, message, notice=True)
