"""What other plugins do to a page's HTML, where that bears on its sections or marks."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page as HostPage

from draft_stability.hosts import text_of

# Material's tags plugin holds a listing's place with a heading, which it later replaces.
_TAG_LISTING = re.compile(r'<h(\d) id="[^"]+:\d+-\d+/slug">(?:(?!<h\d).)*?</h\1>')


def without_placeholders(markup: str) -> str:
    """Take out the headings that readers never see, so that they make no sections."""
    return _TAG_LISTING.sub("", markup) if '/slug"' in markup else markup


def values_from_git(page: HostPage, config: MkDocsConfig) -> Iterator[str | date]:
    """Give the dates and names of commits that the macros and git plugins offer to a page."""
    for key, value in page.meta.items():
        if isinstance(value, str) and re.match(r"(?:git_\w*)?(?:revision|creation)_date", str(key)):
            yield text_of(value)
    # The plugin's `variables` raises until it has been configured, as when it is disabled.
    commit = getattr(config.plugins.get("macros"), "_variables", {}).get("git")
    if isinstance(commit, dict):
        names = ("commit", "short_commit", "tag", "short_tag", "date", "date_ISO")
        yield from (commit[name] for name in names if commit.get(name))


def is_encrypted(page: HostPage) -> bool:
    """Say whether mkdocs-encryptcontent-plugin hides a page. Ask before the page is written."""
    return hasattr(page, "encryptcontent")


def edit_before_encryption(page: HostPage, edit: Callable[[str], str]) -> bool:
    """Edit the copy of a page's HTML that is kept for encrypting, and say whether there is one."""
    kept = getattr(page, "encryptcontent", {})
    if not kept.get("html_to_encrypt"):
        return False
    kept["html_to_encrypt"] = edit(kept["html_to_encrypt"])
    return True
