"""A page's source as sections, read as plain text. No directive, macro or plugin is run.

The page as it stands and the proposal are read alike, so what this misreads mostly cancels out.
"""

import json
import re
from array import array
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from zlib import crc32

from draft_stability.model.form import Kind, Piece
from draft_stability.model.outline import Part, build_page
from draft_stability.model.page import Block, Comment, Page, Section
from draft_stability.model.pins import pin_in_front_matter
from draft_stability.text.inline import plain
from draft_stability.text.markup import FRONT_MATTER, is_rst, scan
from draft_stability.text.terms import differences
from draft_stability.util.files import digest

# Each is compiled only if a page needs it. A match in no named group is markup that shows nothing.
_MARKDOWN = (
    r"(?m)^(?:```|:::)+ ?\{stability\}(?P<pin>(?s:.*?))(?:^(?:```|:::)+$|\Z)"
    r"|^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<code>(?s:.*?))(?:^[ \t>]*(?P=fence)+ *$|\Z)"
    r"|(?P<text>`[^`\n]+`)"
    r"|(?:<!--|^%(?=.*stability))(?P<comment>(?<=%).*|(?s:.*?)(?=-->|\Z))(?:-->)?"
    r"|^(?P<indent>[ \t>]*)(?P<hashes>#{1,6})(?P<named>.*)|^<h(?P<level>[1-6])(?P<tagged>.*)"
    r"|^(?P<title>\S.*)\n(?P<rule>[=-])(?P=rule)+ *$|^\[[^]^\n]+\]: .*|^\(.+\)=$"
)
_RST = (
    r"(?m)^ *\.\. stability::?(?P<pin>.*(?:\n+ .*)*)|^\.\. (?:_|toctree::|index::).*(?:\n+ .*)*"
    r"|^(?P<over>(?P<mark>[^\w\s])(?P=mark)+ *\n *)?(?P<title>\S.*)\n(?P<rule>[^\w\s])(?P=rule)+ *$"
)
_INCLUDES = re.compile(r"8<|include|\{!|^\s*[\w./-]+\s*$")
_PROSE_SUFFIXES = (".md", ".markdown", ".rst", ".txt", ".inc", ".html")


def plain_page(name: str, path: Path, text: str, titles: frozenset[str] = frozenset()) -> Page:
    """Cut a page's source into sections. An indented heading counts only if it is in `titles`."""
    if path.suffix == ".ipynb" and text.startswith("{"):
        text = "\n\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    front = FRONT_MATTER.match(text)
    typed = re.findall(r"(?m)^([\w-]+):(.*(?:\n[ \t].*)*)", front["yaml"] if front else "")
    page_pins = [Comment(pin, path, 1) for entry in typed if (pin := pin_in_front_matter(*entry))]
    parts = [Part("", 0, "", path, 1)]
    bodies = [[Piece(Kind.TEXT, value) for key, value in typed if key in ("title", "description")]]
    rules: list[object] = [] if is_rst(path.name) else [("=", False), ("-", False)]
    start, line, counted, pending = front.end() if front else 0, 1, 0, ""
    for found in re.compile(_RST if is_rst(path.name) else _MARKDOWN).finditer(text, start):
        group = found.groupdict().get
        title = (group("named") or group("title") or "").strip().rstrip("# ")
        title = title or (group("tagged") or "").partition(">")[2]
        is_boxed = group("indent") and plain(title) not in titles
        if group("text") or is_boxed:
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        pending, start = pending + text[start : found.start()], found.end()
        if title or group("code") or group("pin") or "stability" in (group("comment") or ""):
            _add_prose(parts[-1], bodies[-1], pending)
            pending = ""
        if title:
            style = group("rule"), bool(group("over"))
            rules += [style] if group("rule") and style not in rules else []
            level = len(group("hashes") or "") or int(group("level") or rules.index(style) + 1)
            parts[-1].meet_heading()
            parts.append(Part(plain(title).strip(), level, "", path, line))
            bodies.append([Piece(Kind.TEXT, f"{title}\n")])
        elif code := group("code"):
            parts[-1].blocks.append(Block(code, code=True))
            bodies[-1].append(Piece(Kind.CODE, code))
        elif pin := group("pin"):
            # One at a time, since an option such as a list may be no YAML.
            for option in filter(None, map(str.strip, pin.split("\n"))):
                parts[-1].take_pin(option.removeprefix(":"), path, line)
        elif comment := group("comment"):
            parts[-1].take_comment(comment, path, line)
    _add_prose(parts[-1], bodies[-1], pending + text[start:])
    for part, body in zip(parts, bodies, strict=True):
        part.form = partial(tuple, body)
    return build_page(name, path, parts, (), page_pins)


def _add_prose(part: Part, body: list[Piece], text: str) -> None:
    part.blocks += (Block(" ".join(plain(block.text).split())) for block in scan(text))
    body.append(Piece(Kind.TEXT, re.sub(r"(?m)^[ >]*>", "", text)))


def with_includes(page: Page, before: Mapping[Path, str], after: Mapping[Path, str]) -> list[str]:
    """Give a page's source before and after an edit, with what it shows of its included files.

    Only files that the page includes as it stands are put in. A proposed include is just a line.
    """
    own, *included = page.files
    texts = (text for at in page.sections for text in (at.title, *(b.text for b in at.blocks)))
    rendered = _letters(" ".join(texts)) if included else ""
    stretches = {file: _shown_part(before[file], after[file], rendered) for file in included}

    def expanded(text: str, side: int, files: frozenset[Path]) -> str:
        lines = []
        for line in text.split("\n"):
            lines.append(line)
            for file in (file for file in files if file.name in line and _INCLUDES.search(line)):
                shown = expanded(stretches[file][side], side, files - {file})
                if file.suffix.lower() not in _PROSE_SUFFIXES:
                    shown = "    " + shown.replace("#", "").replace("\n", "\n    ")
                lines.append(f"\n{shown}\n")
        return "\n".join(lines)

    sources = enumerate((before[own], after[own]))
    return [expanded(text, side, frozenset(included)) for side, text in sources]


def _shown_part(before: str, after: str, rendered: str) -> tuple[str, str]:
    """Give the run of a file's paragraphs that a page shows, and what an edit makes of it."""
    old, new = (re.split(r"\n\s*\n", text.strip("\n")) for text in (before, after))
    shown = [index for index, text in enumerate(old) if _is_shown(text, rendered)]
    if not shown:
        return "", ""
    first, end = shown[0], shown[-1] + 1
    if not _letters("".join(old[:first] + old[end:])):
        return before, after
    kept: list[str] = []
    for same, was, now in differences(old, new):
        if same:
            kept += old[max(first, was.start) : min(end, was.stop)]
        elif first < was.stop and was.start < end:
            kept += new[now]
    return "\n\n".join(old[first:end]), "\n\n".join(kept)


def _is_shown(paragraph: str, rendered: str) -> bool:
    lines = list(map(_letters, paragraph.split("\n")))
    return 2 * sum(len(line) for line in lines if line in rendered) > sum(map(len, lines))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", plain(text)).lower()


def word_hashes(text: str) -> bytes:
    """Give two bytes for each word, by which texts can be lined up without keeping one."""
    words = text.encode(errors="replace").split()
    return array("H", [crc32(word) & 0xFFFF for word in words]).tobytes()


def digest_of(section: Section) -> str:
    """Give a digest of all that readers get of a section, however it is spaced."""
    return digest(*" ".join(piece.text for piece in section.form()).split())
