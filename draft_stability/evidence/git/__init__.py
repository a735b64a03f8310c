"""What agents wrote, according to git.

Authorship is carried forward word by word, as WikiWho does it for Wikipedia. `replay` takes the
commits in order, and `tracing` takes one: `pairing` finds where each word came from,
and `marking` says which are an agent's. `rendered` then leads the page's words to those marks.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from draft_stability.config.codes import Code
from draft_stability.evidence.git.repositories import (
    ShallowClone,
    TracedPage,
    WorkTree,
    find_repositories,
)
from draft_stability.evidence.interface import Evidence, Inquiry
from draft_stability.model.findings import Finding, section_called, shortened
from draft_stability.model.page import Page
from draft_stability.util.cache import fill_each
from draft_stability.util.errors import Remedy
from draft_stability.util.files import digest
from draft_stability.util.git import GitError, GitMissing

_EXCERPT_LENGTH = 80


def find(inquiry: Inquiry) -> Evidence:
    """Find the words in the targets that agents' commits brought."""
    if not (inquiry.options.git and inquiry.targets):
        return Evidence(complete=inquiry.options.git)
    try:
        repositories = find_repositories(inquiry.paths, inquiry.pages, squash=inquiry.squash)
        if not repositories:
            return _absent(inquiry, "The docs are not in a git repository")
        results = _results(inquiry, repositories)
    except GitMissing:
        return _absent(inquiry, "Git is not installed")
    except ShallowClone as error:
        return _incomplete(inquiry, str(error))
    except GitError as error:
        remedy = "Use a full clone, with no `--filter`, that git trusts"
        return _incomplete(inquiry, f"The history cannot be read: {error} {remedy}")
    matches = {
        (name, section): found
        for name, traced in results.items()
        for section, found in traced.matches.items()
    }
    return Evidence(matches, list(_untraced(inquiry, results)))


def _results(inquiry: Inquiry, repositories: Sequence[WorkTree]) -> dict[str, TracedPage]:
    """Trace each page that holds a target, unless neither it nor the history has changed."""
    paths, options = inquiry.paths, inquiry.options

    def key_of(page: Page) -> str:
        texts = (t for at in page.sections for t in (at.id, at.title, *(b.text for b in at.blocks)))
        return digest(page.name, *map(paths.cache.relative, page.files), *texts)

    def trace(keys: Sequence[str]) -> list[TracedPage]:
        from draft_stability.evidence.git import authors  # a warm build needs none of it

        return authors.trace_pages([pages[key] for key in keys], repositories, paths, options)

    names = dict.fromkeys(target.section.page for target in inquiry.targets)
    pages = {key_of(inquiry.pages[name]): inquiry.pages[name] for name in names}
    state = "".join(repository.key(options) for repository in repositories)
    slot = paths.cache.slot("authors", paths.docs_dir, state, dict[str, TracedPage])
    return dict(zip(names, fill_each(slot, list(pages), trace), strict=True))


def _untraced(inquiry: Inquiry, results: Mapping[str, TracedPage]) -> Iterator[Finding]:
    """Report the first untraced text on each page. A sealed section needs no history."""
    reported = set()
    for section in (target.section for target in inquiry.targets):
        text = results[section.page].untraced.get(section.id)
        if text and section.page not in reported and not inquiry.settings[section.key].sealed:
            reported.add(section.page)
            message = (
                f"The {section_called(section.title)} holds text from no known file in git, so a "
                "change to it by an agent would not be seen"
            )
            remedy = Remedy("To guard it, set `sealed: true` and approve it.")
            report = Finding.of(Code.UNTRACED, section.path, section.line, message, remedy)
            excerpt = shortened(text, _EXCERPT_LENGTH)
            yield replace(report, section=section.id, quote=text, excerpt=excerpt)


def _absent(inquiry: Inquiry, cause: str) -> Evidence:
    message = f"{cause}, so agents' commits cannot be seen. To silence this, set `git: false`."
    notice = Finding.of(Code.HISTORY_ABSENT, inquiry.paths.config_file, 1, message)
    return Evidence(reports=[notice], complete=False)


def _incomplete(inquiry: Inquiry, cause: str) -> Evidence:
    message = f"{cause}, or set `git: false` to go without this evidence."
    finding = Finding.of(Code.HISTORY_INCOMPLETE, inquiry.paths.config_file, 1, message)
    return Evidence(reports=[finding], complete=False)
