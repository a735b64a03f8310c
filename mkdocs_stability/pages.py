"""A rendered Markdown page as the core's `Page`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from draft_stability.cache import Cache
from draft_stability.files import digest
from draft_stability.sections.model import Block, Comment, Page
from draft_stability.sections.outline import Part, build_page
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


def read_page(
    name: str, path: Path, source: str, markup: str, folders: list[Path], cache: Cache
) -> Page:
    sources = {path: source, **included_files(source, [path.parent, *folders])}
    files = list(sources)

    def work() -> list[Any]:
        parts = read_parts(markup, path)
        place_parts(parts, sources)
        return [_packed(part, files) for part in parts]

    key = digest(markup, *map(str, files), *sources.values())
    parts = [_unpacked(row, files) for row in cache.derived("pages", path, key, work)]
    return build_page(name, path, parts, files)


def _packed(part: Part, files: list[Path]) -> list[Any]:
    """A part's comments are in its own file, and its blocks have no place of their own."""
    comments = ([(c.content, c.line) for c in kind] for kind in (part.pins, part.records))
    place = files.index(part.path), part.line
    return [part.title, part.level, part.anchor, *place, [b[:2] for b in part.blocks], *comments]


def _unpacked(row: list[Any], files: list[Path]) -> Part:
    title, level, anchor, file, line, blocks, *comments = row
    pins, records = ([Comment(text, files[file], at) for text, at in kind] for kind in comments)
    return Part(title, level, anchor, files[file], line, [Block(*b) for b in blocks], pins, records)
