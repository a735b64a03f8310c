"""From the headings that a host found to a page of sections with stable ids."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

from draft_stability.config.codes import Code
from draft_stability.config.rules import Keys
from draft_stability.model.findings import Finding
from draft_stability.model.form import Form
from draft_stability.model.page import TOP_ID, Block, Comment, Page, Passage, Section
from draft_stability.model.pins import RECORD_START as RECORD_START
from draft_stability.model.pins import (
    is_our_comment,
    is_pin_name,
    is_pin_shown_as_text,
    pin_in_comment,
    protection_from_above,
    read_pins,
)
from draft_stability.text.words import slug

# The share of a section's text that must come from docstrings to make it API reference.
_MOSTLY = 0.9
_SHARED = [shared.name for shared in fields(Passage)]


@dataclass
class Part(Passage):
    """A passage as a host gathers it. `build_page` makes a `Section` of it."""

    blocks: list[Block] = field(default_factory=list)
    pins: list[Comment] = field(default_factory=list)
    records: list[Comment] = field(default_factory=list)
    misspelt_directives: list[Comment] = field(default_factory=list)
    number: str = ""
    """The start of its title, if the build numbered it. That is no part of its id."""
    form: Callable[[], Form] | None = None
    rendered_form: Callable[[], Form] | None = None

    def take_pin(self, pin: str | Keys, path: Path, line: int) -> None:
        """Keep a pin that stands after the blocks so far."""
        self.pins.append(Comment(pin, path, line, len(self.blocks)))

    def take_unknown_directive(self, name: str, path: Path, line: int) -> None:
        """Report a directive that the host does not know, if it is meant as a pin."""
        if is_pin_name(name):
            self.misspelt_directives.append(Comment(name, path, line))

    def meet_heading(self) -> None:
        """Note that a heading comes next, so that a pin here could be meant for that."""
        for index, pin in enumerate(self.pins):
            if pin.blocks_above == len(self.blocks) > 0:
                self.pins[index] = pin._replace(above_heading=True)

    def take_comment(self, text: str, path: Path, line: int) -> bool:
        """Keep a comment if it is meant for us, and say whether it was."""
        if (pin := pin_in_comment(text)) is not None:
            self.take_pin(pin, path, line)
        elif is_our_comment(text):
            self.records.append(Comment(text, path, line))
        else:
            return False
        return True


def build_page(
    name: str,
    path: Path,
    parts: Sequence[Part],
    includes: Iterable[Path],
    page_pins: Sequence[Comment] = (),
) -> Page:
    """Make a page of its parts, of which the first is the top of the page."""
    top, *headed = parts
    problems: list[Finding] = []
    top_pin = _pin_of(top, TOP_ID, problems)
    if headed and not headed[0].blocks and re.fullmatch("[-–—]+", headed[0].title):
        # Empty front matter renders as a heading of dashes. A pin below it is meant for the page.
        top_pin |= _pin_of(headed[0], TOP_ID, [])
    has_top = top.has_text
    sections = [_section(name, TOP_ID, None, top, top_pin)] if has_top else []
    if headed and not has_top:
        # A logo above the title is no section, but a change to it must still show.
        first = headed[0]
        first.blocks[:0] = top.blocks
        first.form = partial(_joined, top.form, first.form)
        first.rendered_form = partial(_joined, top.rendered_form, first.rendered_form)
    ids = _ids(headed)
    strays = _pins_above(headed, top if has_top else None)
    for part, stray, (own_id, parent) in zip(headed, strays, ids, strict=True):
        pin = protection_from_above(stray, part.title, problems) | _pin_of(part, own_id, problems)
        sections.append(_section(name, own_id, parent, part, pin))
    return Page(
        name=name,
        path=path,
        sections=tuple(sections),
        pin=read_pins(page_pins, TOP_ID, problems) | ({} if has_top else top_pin),
        includes=tuple(sorted(set(includes) - {path})),
        comment_records=tuple(record for part in parts for record in part.records),
        problems=tuple(problems),
    )


def _pins_above(headed: Sequence[Part], top: Part | None) -> list[list[Comment]]:
    """List, for each heading, the pins that stand between it and the text above."""
    found: list[list[Comment]] = [[] for _ in headed]
    for index, part in enumerate([top, *headed[:-1]] if headed else []):
        for pin in part.pins if part else ():
            if pin.above_heading:
                # The headings in a section's tabs come before a pin at its end.
                later = range(index, len(headed))
                below = (
                    n for n in later if headed[n].path != pin.path or headed[n].line >= pin.line
                )
                found[next(below, index)].append(pin)
    return found


def _section(page: str, own_id: str, parent: str | None, part: Part, pin: Keys) -> Section:
    shared = {name: getattr(part, name) for name in _SHARED}
    shared["blocks"] = tuple(part.blocks)
    shared["is_reference"] |= _is_mostly_docstrings(part.blocks)
    form, rendered = part.form or tuple, part.rendered_form or tuple
    return Section(
        page=page, id=own_id, parent=parent, pin=pin, form=form, rendered_form=rendered, **shared
    )


def _is_mostly_docstrings(blocks: Sequence[Block]) -> bool:
    sizes = [(block.path, len(block.text)) for block in blocks if block.path and not block.code]
    from_code = sum(size for path, size in sizes if path.name.endswith(".py"))
    return from_code > _MOSTLY * sum(size for _, size in sizes)


def _joined(*forms: Callable[[], Form] | None) -> Form:
    return tuple(piece for form in forms if form for piece in form())


def _pin_of(part: Part, section_id: str, problems: list[Finding]) -> dict[str, Any]:
    """Give the keys of a part's pins, and add whatever is wrong with them to `problems`."""
    for typed in part.misspelt_directives:
        message = f"There is no directive '{typed.content}'. For a pin, write 'stability'."
        problems.append(Finding(Code.PIN_INVALID, typed.path, typed.line, message, section_id))
    shown = [part.title, *(block.text for block in part.blocks if not block.code)]
    if any(map(is_pin_shown_as_text, shown)):
        message = "A stability pin in this section is shown as text. Check how it opens and closes."
        problems.append(Finding(Code.PIN_INVALID, part.path, part.line, message, section_id))
    return read_pins(part.pins, section_id, problems)


def _ids(parts: Sequence[Part]) -> Iterator[tuple[str, str | None]]:
    """Give each heading's id and its parent's. A repeated slug comes after its parent's id."""
    slugs = [slug(part.title.removeprefix(part.number)) for part in parts]
    repeats = Counter(slugs)
    used: Counter[str] = Counter()
    trail: list[tuple[int, str]] = []
    for own, part in zip(slugs, parts, strict=True):
        trail = [(level, above) for level, above in trail if level < part.level]
        parent = trail[-1][1] if trail else None
        wanted = own if repeats[own] == 1 or parent is None else f"{parent}/{own}"
        used[wanted] += 1
        # Only equal headings under one parent have nothing but their order to tell them apart.
        trail.append((part.level, wanted if used[wanted] == 1 else f"{wanted}~{used[wanted]}"))
        yield trail[-1][1], parent
