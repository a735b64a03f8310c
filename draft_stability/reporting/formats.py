"""A report for a terminal, as Markdown or as HTML. The templates escape every value."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import TextWrapper
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from draft_stability.config.codes import Code
from draft_stability.gate.assessment import Assessment
from draft_stability.model.findings import Finding, edit_lines, printable, shortened
from draft_stability.model.site import Site
from draft_stability.reporting.authorship import authorship_of
from draft_stability.reporting.document import Bar, Document, Listing, agents_document
from draft_stability.reporting.report import steps_of
from draft_stability.util.errors import Remedy
from draft_stability.util.files import shown
from draft_stability.util.git import GitError, git, git_text

_WIDTH = 100
_SCREEN_LINES = 48
_MAX_ROWS = 8
_PLACES_PER_EDIT = 3
_EDITS_ON_SCREEN = 2
_ROW_LENGTH = 400
_INLINE_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")
# These would show the text around them in another order.
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Besides markup: the signs that start a list, a bare link or a formula.
_MARKDOWN_SIGNS = re.compile(
    r"[\\`*_\[\]<>|~&#$]|^[-+]|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.", re.IGNORECASE
)
# GitHub finds mentions, references and emoji after parsing, so no backslash stops them.
_GITHUB_TRIGGERS = re.compile(r"@|#(?=\d)|:(?=[\w+\\-]+:)")
_ZERO_WIDTH_SPACE = "&#8203;"
_MARKDOWN_FOLDED = 20
_MARKDOWN_LENGTH = 600
# GitHub drops a step's summary that is larger.
_MARKDOWN_BYTES = 2**20
# Any user name or token before the host is left out.
_FORGE = re.compile(r"(?:\w+://)?(?:[^/]*@)?(github\.com|gitlab\.com)[:/]([\w./-]+?)(?:\.git)?/?")


@dataclass(frozen=True)
class Project:
    """The checkout that a report is of."""

    root: Path
    commit: str = ""
    is_edited: bool = False
    url: str = ""
    """Its home on a forge whose addresses we know."""

    @classmethod
    def at(cls, root: Path) -> "Project":
        """Ask git about a folder, which need not be a repository."""
        try:
            commit = git_text(root, "rev-parse", "HEAD")
            edits = git(root, "--no-optional-locks", "status", "--porcelain", "-uno")
            remote = git_text(root, "config", "--default=", "remote.origin.url")
        except GitError:
            return cls(root)
        forge = _FORGE.fullmatch(remote)
        return cls(root, commit, bool(edits), f"https://{forge[1]}/{forge[2]}" if forge else "")

    @property
    def name(self) -> str:
        """The name of its repository, or else of its folder."""
        return self.url.rpartition("/")[2] or self.root.name

    def link(self, path: Path, line: int = 0) -> str:
        """Give a file's address on the forge, or else from the folder in which we run."""
        if not (self.url and path.is_relative_to(self.root)):
            return quote(shown(path), errors="replace")
        name = quote(path.relative_to(self.root).as_posix(), errors="replace")
        return f"{self.url}/blob/{self.commit}/{name}" + (f"?plain=1#L{line}" if line else "")


def screen(document: Document) -> list[str]:
    """Give the report with as many rows of each list as fit on one screen."""
    head = _wrapped([document.title, *document.summary])
    foot = ["", *_wrapped(document.caveats), *_remedy_lines(document.next_step, "", "Next: ")]
    room = _SCREEN_LINES - len(head) - len(foot) - 1  # one line is kept for the hint below
    body = _fitted(document.parts, room)
    if body != [line for part in document.parts for line in _part_lines(part, len(part.rows))]:
        foot.insert(1, "For every row, add --format html or --format json.")
    return [*head, *body, *foot]


def first_report(site: Site) -> list[str]:
    """Give the few lines that `init` prints on what agents wrote: how much, and one sentence."""
    state = Assessment.of(site)
    document = agents_document(authorship_of(site, state.statuses, state.records.store))
    quoted = (row for part in document.parts for row in part.rows if isinstance(row, Finding))
    first = next((row for row in quoted if not row.edits), None)
    example = first and f"Such as {first.location}: {shortened(first.statement, _WIDTH)}"
    return _wrapped([*document.summary, example or document.caveats[0]])


def _fitted(parts: Sequence[Listing], room: int) -> list[str]:
    """Give each part one more row in turn, the most urgent first, while there is room."""
    counts = [0] * len(parts)

    def lines() -> list[str]:
        return [line for pair in zip(parts, counts, strict=True) for line in _part_lines(*pair)]

    for index in list(range(len(parts))) * _MAX_ROWS:
        counts[index] += 1
        if len(lines()) > room:
            counts[index] -= 1
    return lines()


def _part_lines(part: Listing, count: int) -> Iterator[str]:
    rows = part.rows[:count]
    some_of = f"{count} of " if 0 < count < len(part.rows) else ""
    yield from ("", f"{part.title} ({some_of}{len(part.rows):,})")
    if rows:
        yield from _remedy_lines(part.remedy, "  ")
    for row in rows:
        if isinstance(row, Bar):
            yield from _wrapped([f"{shown(row.path)}: {row.label}"], "  ", "    ")
        else:
            yield from _row_lines(row, part.below.get(row, ()))


def _row_lines(row: Finding, below: Sequence[Finding]) -> Iterator[str]:
    def told(finding: Finding, indent: str) -> list[str]:
        text = f"{finding.location}: {shortened(_text_of(finding), _ROW_LENGTH)}"
        return _wrapped([text], indent, f"{indent}  ")

    yield from told(row, "  ")
    for label, text in edit_lines(row.edits, _EDITS_ON_SCREEN):
        yield from _wrapped([f"{label}: {text.strip()}" if label else text], "    ", "      ")
    places = below[:_PLACES_PER_EDIT] if row.code is Code.SOURCE_CHANGED else ()
    for place in places:
        yield from told(place, "    ")
    if rest := len(below) - len(places):
        yield f"    And {rest} more {'in the docs' if places else 'like it'}."
    yield from _remedy_lines(row.remedy, "    ")


def _text_of(row: Finding) -> str:
    """Give a row's message less its edits and remedy. A commit's hash stands for its evidence."""
    evidence = f"commit {row.commit}" if row.commit else row.evidence
    return replace(row, evidence=evidence, edits=(), remedy=Remedy()).message


def _remedy_lines(remedy: Remedy, indent: str, lead: str = "") -> Iterator[str]:
    advice, command = steps_of(remedy)
    if advice:
        yield from _wrapped([lead + advice], indent, indent)
    if command:
        yield f"{indent}$ {_one_line(command)}"


def _wrapped(texts: Sequence[str], first: str = "", rest: str = "") -> list[str]:
    wrapper = TextWrapper(_WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return [line for text in texts for line in wrapper.wrap(_one_line(text))]


def _one_line(text: str) -> str:
    """Put a text on one line, without control characters that could steer what shows it."""
    return _DIRECTION_OVERRIDES.sub("", printable(text))


def markdown(document: Document) -> str:
    """Render a report as GitHub's Markdown, small enough for a step's summary."""
    values = {"report": document, "code": _markdown_code}
    whole = _render("report.md.jinja", _markdown_text, folded=_MARKDOWN_FOLDED, **values)
    if len(whole.encode(errors="replace")) < _MARKDOWN_BYTES:
        return whole
    return _render("report.md.jinja", _markdown_text, folded=0, **values)


def html(document: Document, root: Path) -> str:
    """Render a report as one page that needs no other file."""
    values = {"report": document, "project": Project.at(root), "code": _html_code}
    return _render("report.html.jinja", _html_text, **values)


def _render(name: str, escape: Callable[[str], str], **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        finalize=lambda value: value if isinstance(value, Markup) else Markup(escape(str(value))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        grouped="{:,}".format, shown=shown, text=_text_of, steps=steps_of, lines=edit_lines
    )
    return environment.get_template(name).render(values).rstrip()


def _with_spans(text: str, plain: Callable[[str], str], code: Callable[[str], str]) -> str:
    """Render a text's code spans in one way, and the rest of it in another."""
    pieces = enumerate(_INLINE_CODE.split(text))
    return "".join(code(piece) if index % 2 else plain(piece) for index, piece in pieces)


def _html_text(text: str) -> str:
    return _with_spans(_one_line(text), Markup.escape, _html_code)


def _html_code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(_one_line(text))


def _markdown_text(text: str) -> str:
    return _with_spans(_cut(text), _escaped, _markdown_code)


def _markdown_code(text: str) -> Markup:
    text = _cut(text)
    # A backtick would end a code span, and a pipe would end a table's cell even inside one.
    return Markup(f"<code>{_backslashed(text)}</code>" if {"`", "|"} & set(text) else f"`{text}`")


def _escaped(text: str) -> str:
    return _GITHUB_TRIGGERS.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", _backslashed(text))


def _backslashed(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)


def _cut(text: str) -> str:
    return _one_line(shortened(text, _MARKDOWN_LENGTH))
