"""What other plugins do to a site's files and HTML, where that bears on us."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page as HostPage

from draft_stability.hosts import Paths, text_of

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


def site_paths(config: MkDocsConfig, docs_dir: Path) -> Paths:
    """Give the site's paths, with the sub-sites that the monorepo plugin, or TechDocs, takes in."""
    merged = getattr(config.plugins.get("monorepo"), "resolvedPaths", ())
    sub_sites = tuple((f"{alias}/", Path(folder).resolve()) for alias, folder, *_ in merged)
    return Paths(Path(config.config_file_path or "mkdocs.yml").resolve(), docs_dir, sub_sites)


def real_file(file: File, config: MkDocsConfig, paths: Paths) -> Path:
    """Give a page's file in the project. A generated page gets the place that it would have."""
    if not file.abs_src_path:
        return paths.file_of(file.src_uri)
    read_from = Path(file.abs_src_path)
    host_dir = Path(config.docs_dir)
    docs_are_copied = host_dir != paths.docs_dir and host_dir.resolve() != paths.docs_dir
    is_copy = docs_are_copied and read_from.is_relative_to(host_dir)
    is_temporary = file.generated_by and not read_from.resolve().is_relative_to(paths.root)
    return paths.file_of(file.src_uri) if is_copy or is_temporary else read_from


def edited_at(file: File, config: MkDocsConfig, paths: Paths) -> list[Path]:
    """Give the file that a generated page names as the place to edit it, if it names one."""
    # gen-files sets no `edit_uri` on the files that it adds.
    named = getattr(config.plugins.get("gen-files"), "_edit_paths", {})
    edit_path = named.get(file.src_uri) or file.edit_uri
    if not edit_path or edit_path == file.src_uri:
        return []
    return [(paths.docs_dir / edit_path).resolve()]
