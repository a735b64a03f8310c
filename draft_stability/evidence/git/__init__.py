"""What agents wrote, according to git.

Authorship is carried forward word by word, as WikiWho does it for Wikipedia. `replay` takes the
commits in order, and `tracing` takes one: `pairing` and `memory` find where each word came from,
and `marking` says which are an agent's. `rendered` then leads the page's words to those marks.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from draft_stability.config.codes import Code
from draft_stability.evidence.git.repositories import Repository, ShallowClone, find_repositories
from draft_stability.evidence.interface import Evidence, Inquiry, Match, Origin
from draft_stability.model.findings import Finding, Remedy, section_called, shortened
from draft_stability.model.page import Page, SectionKey
from draft_stability.util.files import digest
from draft_stability.util.git import GitError, GitMissing

KIND = "commit"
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
    matches: dict[SectionKey, list[Match]] = defaultdict(list)
    for name, result in results.items():
        commits = result["commits"]
        origins = {commit: _origin(inquiry, commit, *data) for commit, data in commits.items()}
        for section, number, commit, swaps, quote, former in result["found"]:
            changes = tuple((old, new) for old, new in swaps)
            match = Match(
                origins[commit], (number,), (number,), changes, quote=quote, former=former
            )
            matches[name, section].append(match)
    return Evidence(matches, list(_untraced(inquiry, results)))


def _results(inquiry: Inquiry, repositories: Sequence[Repository]) -> dict[str, Any]:
    """Trace each page that holds a target, unless neither it nor the history has changed."""
    paths, options = inquiry.paths, inquiry.options
    names = dict.fromkeys(target.section.page for target in inquiry.targets)
    pages = {_key_of(inquiry.pages[name]): inquiry.pages[name] for name in names}

    def trace(keys: Sequence[str]) -> list[Any]:
        from draft_stability.evidence.git.authors import (
            trace_pages,  # a warm build needs none of it
        )

        return trace_pages([pages[key] for key in keys], repositories, paths, options)

    state = "".join(repository.key(options) for repository in repositories)
    results = paths.cache.derived_each("authors", paths.docs_dir, state, list(pages), trace)
    return dict(zip(names, results, strict=True))


def _key_of(page: Page) -> str:
    texts = (
        text
        for section in page.sections
        for text in (section.id, section.title, *(block.text for block in section.blocks))
    )
    return digest(page.name, *map(str, page.files), *texts)


def _origin(
    inquiry: Inquiry, name: str, description: str, agent: str, certain: bool, credit: str
) -> Origin:
    if certain:
        return Origin(KIND, name, description, agent=agent, credit=credit)
    notice = inquiry.options.squashes == "notice"
    code = Code.SQUASHED_MODEL_TEXT
    return Origin(
        KIND, name, description, code, certain=False, notice=notice, agent=agent, credit=credit
    )


def _untraced(inquiry: Inquiry, results: Mapping[str, Any]) -> Iterator[Finding]:
    """Report the first untraced text on each page. A sealed section needs no history."""
    reported = set()
    for section in (target.section for target in inquiry.targets):
        text = results[section.page]["untraced"].get(section.id)
        if text and section.page not in reported and not inquiry.settings[section.key].sealed:
            reported.add(section.page)
            message = (
                f"The {section_called(section.title)} holds text from no known file in git, so a "
                "change to it by an agent would not be seen"
            )
            yield replace(
                section.finding(Code.UNTRACED, message, notice=True),
                quote=text,
                excerpt=shortened(text, _EXCERPT_LENGTH),
                remedy=Remedy("To guard it, set `sealed: true` and approve it."),
            )


def _absent(inquiry: Inquiry, cause: str) -> Evidence:
    message = f"{cause}, so agents' commits cannot be seen. To silence this, set `git: false`."
    notice = Finding(Code.HISTORY_ABSENT, inquiry.paths.config_file, 1, message, notice=True)
    return Evidence(reports=[notice], complete=False)


def _incomplete(inquiry: Inquiry, cause: str) -> Evidence:
    message = f"{cause}, or set `git: false` to go without this evidence."
    finding = Finding(Code.HISTORY_INCOMPLETE, inquiry.paths.config_file, 1, message)
    return Evidence(reports=[finding], complete=False)
