"""Applying proposed fixes where a model may write, and undoing any that comes out otherwise."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from draft_stability.gate.ownership import SectionStatus
from draft_stability.gate.provenance import binds
from draft_stability.gate.statements import Standing
from draft_stability.model.form import Kind
from draft_stability.model.locate import Locator
from draft_stability.model.page import Pages, Section, sections_of
from draft_stability.model.shown import ShownText, is_row, without_lead
from draft_stability.model.site import Site
from draft_stability.model.verdicts import Verdict
from draft_stability.records.editor import editing
from draft_stability.text.inline import plain, statement_key
from draft_stability.text.markup import is_rst
from draft_stability.text.secrets import MASK
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import read_bytes, write_text
from draft_stability.verify.rewording import (
    NotApplied,
    Rewording,
    Splice,
    edited,
    with_columns_kept,
)

_PAGE_SUFFIXES = (".md", ".markdown", ".rst", ".rest", ".txt")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
# Reading the page again would run a template or an include, so these cannot wait for that check.
_ACTIVE = re.compile(r"\{[{%#!]|\[[\[%]|<[<%!]|\$\{|8<|```|~~~|^\s*(?::::|///)")
_DIRECTIVE = re.compile(r"[\s*+-]*\.\. (?!(?:note|warning|tip|important|caution)::)")
_TYPESET_SIGNS = re.compile(r"[\s.,;:…-]")
# How much longer than its words a statement may be in the source, with its links' targets.
_MARKUP_ALLOWANCE = 400


@dataclass(eq=False)
class Fix:
    """A contradiction's proposed fix, and what became of it."""

    status: SectionStatus
    standing: Standing
    path: Path
    line: int
    old: str
    new: str
    """The statement before and after, with like markup. It is empty if no fix was proposed."""
    is_applied: bool = False
    refusal: str = ""
    """Why it was not applied, if that was tried."""
    edits: list[Splice] = field(default_factory=list)


def fix_for(status: SectionStatus, standing: Standing, locator: Locator) -> Fix:
    """Read the fix that a model proposed for a contradiction."""
    quote, new = standing.quote, " ".join(standing.statement.fix.split())
    old, shown = quote.text, " ".join(unit.text for unit in quote.units)
    if not quote.units[0].block.code:
        new = without_lead(new)
        if _letters(old) not in _letters(shown):
            old, new = plain(old), plain(new)
        if "*" in old and "*" not in shown:
            old, new = old.replace("*", ""), new.replace("*", "")
        has_borders = is_row(quote.units[0].block) and "|" in new
        if _letters(old) == _letters(shown) and (has_borders or "|" not in shown):
            old = shown
            new = f"| {new.strip('| ')} |" if has_borders and not new.startswith("|") else new
        if "`" not in new:
            old = old.replace("`", "")
    return Fix(status, standing, *locator.find_quote(status.page, status.section, quote), old, new)


def apply_fixes(site: Site, fixes: Sequence[Fix], read_again: Callable[[], Pages]) -> None:
    """Apply the fixes that may be applied, and record them as a model's text."""
    fixer = _Fixer(site, read_again)
    try:
        fixer.attempt([fix for fix in fixes if fixer.prepare(fix)])
        fixer.write(fixer.kept)
        if fixer.kept:
            _store(replace(site, pages=fixer.pages), fixer.kept)
    except BaseException:
        fixer.write([])
        raise
    for fix in fixer.kept:
        fix.is_applied = True


class _Fixer:
    """Tries fixes on the files, which it can always put back as they were."""

    def __init__(self, site: Site, read_again: Callable[[], Pages]) -> None:
        self._site, self._read_again = site, read_again
        self._originals: dict[Path, str] = {}
        """The text of each file, with its BOM and line ends."""
        self._taken: set[tuple[str, int]] = set()
        self.kept: list[Fix] = []
        self.pages = site.pages

    def prepare(self, fix: Fix) -> bool:
        """Work out a fix's edits, or note why it gets none."""
        units = {(fix.status.section.address, unit.position) for unit in fix.standing.quote.units}
        try:
            _check_ownership(fix, self._site)
            if units & self._taken:
                raise NotApplied("another fix changes the same sentence")
            path = fix.path.resolve()
            if path not in self._originals:
                self._originals[path] = _text_as_saved(path)
            fix.edits = _edits(fix, self._originals[path])
            self._taken |= units
        except NotApplied as refusal:
            fix.refusal = str(refusal)
        return not fix.refusal

    def attempt(self, fixes: list[Fix]) -> None:
        """Keep those that come out as meant. Reading a site is slow, so try all at once first."""
        if not fixes:
            return
        self.write([*self.kept, *fixes])
        if pages := self._pages_as_meant([*self.kept, *fixes]):
            self.kept, self.pages = [*self.kept, *fixes], pages
        elif half := len(fixes) // 2:
            self.attempt(fixes[:half])
            self.attempt(fixes[half:])
        else:
            fixes[0].refusal = "it changed more than these words when it was tried, and was undone"

    def write(self, fixes: Iterable[Fix]) -> None:
        """Leave the files with these fixes and no others."""
        edits: dict[Path, list[Splice]] = defaultdict(list)
        for fix in fixes:
            edits[fix.path.resolve()] += fix.edits
        for path, original in self._originals.items():
            mode = path.stat().st_mode
            write_text(path, edited(original, edits[path]))
            path.chmod(mode)

    def _pages_as_meant(self, fixes: Sequence[Fix]) -> Pages | None:
        try:
            pages = self._read_again()
        except StabilityError:
            return None
        before, after = list(sections_of(self._site.pages)), list(sections_of(pages))
        if [section.key for section in before] != [section.key for section in after]:
            return None
        files = {fix.path.resolve() for fix in fixes}
        for was, now in zip(before, after, strict=True):
            own = [fix for fix in fixes if fix.status.section.key == was.key]
            may_differ = own or not files.isdisjoint(pages[was.page].files)
            if may_differ and (_words(was, own), _shape(was)) != (_words(now), _shape(now)):
                return None
        return pages


def _check_ownership(fix: Fix, site: Site) -> None:
    """Refuse a fix of words that are not a model's to write."""
    status, units = fix.status, fix.standing.quote.units
    if not fix.new:
        raise NotApplied("the model proposed none")
    if MASK in fix.old:
        raise NotApplied("its words hold a secret, which the model did not see")
    if status.settings.sealed:
        raise NotApplied("the section is sealed")
    if status.verdict is Verdict.HUMAN:
        raise NotApplied("the section is HUMAN, so a person writes it")
    sentences = () if units[0].block.code else (fix.new, *(unit.text for unit in units))
    if status.has_binding_text and any(binds(status, sentence) for sentence in sentences):
        raise NotApplied("the sentence is binding, so a person writes it")
    if status.section.title and units[0].position == 0:
        raise NotApplied("links depend on a heading's words")
    path, (_, docs_dir) = fix.path.resolve(), site.paths.folder_of(status.page.name)
    is_page_text = path.suffix.lower() in _PAGE_SUFFIXES and path.is_file()
    if not (is_page_text and path.is_relative_to(docs_dir.resolve())):
        raise NotApplied("its words come from outside the docs")


def _text_as_saved(path: Path) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError:
        raise NotApplied("its file is not UTF-8") from None


def _edits(fix: Fix, source: str) -> list[Splice]:
    """Give the edits to a file that carry out a fix."""
    block, rst = fix.standing.quote.units[0].block, is_rst(fix.path.name)
    lines = _LINE.findall(source)
    start = sum(map(len, lines[: fix.line - 1]))
    is_one_line = block.code or (is_row(block) and not rst)
    stretch = source[start : start + (0 if is_one_line else 2 * len(fix.old) + _MARKUP_ALLOWANCE)]
    stretch += _LINE.findall(source[start + len(stretch) :])[0]
    backticks = "" if block.code else "``" if rst else "`"
    edits = Rewording(stretch, fix.old, fix.new, backticks).edits()
    if not edits:
        raise NotApplied("it changes no word")
    if is_row(block):
        edits = with_columns_kept(stretch, edits)
    before, after = (Counter(_LINE.findall(text)) for text in (stretch, edited(stretch, edits)))
    for line in (before - after) + (after - before):
        if _ACTIVE.search(line) or _DIRECTIVE.match(line):
            raise NotApplied("its line would hold a template, a directive or a comment")
    return [Splice(start + edit.start, start + edit.end, edit.text) for edit in edits]


def _letters(text: str) -> str:
    """Give a text without the markup, spacing and punctuation that hosts set in their own way."""
    return _TYPESET_SIGNS.sub("", statement_key(text))


def _words(section: Section, fixes: Iterable[Fix] = ()) -> str:
    """Give all that a section says, as it would be after some fixes."""
    units = [_letters(unit.text) for unit in ShownText(section).units]
    for fix in fixes:
        first, last = (fix.standing.quote.units[at].position for at in (0, -1))
        meant = "".join(units[first : last + 1]).replace(_letters(fix.old), _letters(fix.new), 1)
        units[first : last + 1] = [meant, *[""] * (last - first)]
    return "".join(units)


def _shape(section: Section) -> object:
    """Give all of a section that is not its words: its pin, blocks, links, images and boxes."""
    words = (Kind.TEXT, Kind.CODE, Kind.SIGN)
    return (
        section.pin,
        [(block.code, block.kind, block.lead) for block in section.blocks],
        [piece for piece in section.rendered_form() if piece.kind not in words],
    )


def _store(site: Site, fixes: Iterable[Fix]) -> None:
    with editing(site) as editor:
        for fix in fixes:
            page = site.pages[fix.status.page.name]
            section = page.sections[page.positions[fix.status.section.id]]
            entry = editor.entry(section)
            editor.put(section, replace(entry, fixes=tuple(dict.fromkeys((*entry.fixes, fix.new)))))
