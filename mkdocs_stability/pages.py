"""A rendered Markdown page as the core's `Page`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from draft_stability.sections.model import Page
from draft_stability.sections.outline import build_page
from mkdocs_stability.rendered import read_parts
from mkdocs_stability.source_lines import included_files, place_parts


def include_folders(
    docs_dir: Path, config_file: Path, extension_configs: Mapping[str, Any], *more: str
) -> list[Path]:
    """Where the site's extensions look for included files."""
    bases = (extension_configs.get("pymdownx.snippets") or {}).get("base_path") or []
    bases = bases if isinstance(bases, list) else [bases]
    named = [config_file.parent / base for base in (*bases, *more)]
    folders = [path.parent if path.is_file() else path for path in named]
    return [docs_dir, config_file.parent, *folders]


def read_page(name: str, path: Path, source: str, markup: str, folders: list[Path]) -> Page:
    parts = read_parts(markup, path)
    included = included_files(source, [path.parent, *folders])
    place_parts(parts, {path: source, **included})
    return build_page(name, path, parts, included)
