"""What the extension remembers during a build, and between builds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from draft_stability.hosts import GateResult, Mark, Options, Page, Paths, Reading, Site, digest
from sphinx_stability.conditions import Condition, WrittenConfig
from sphinx_stability.raw_headings import RawHeading

_KEPT = "stability_kept"


@dataclass(frozen=True)
class KeptPage:
    """A page, and what the overview has to know of it beyond its sections."""

    page: Page
    conditions: dict[str, tuple[Condition, ...]]
    """What must hold for readers to see a section, by its id."""
    raw_headings: tuple[RawHeading, ...]


@dataclass
class Kept:
    """What lasts from one build to the next, pickled with the environment."""

    code_stamp: str = ""
    """Identifies the version of our code that read the documents."""
    documents: dict[str, KeptPage] = field(default_factory=dict)
    overviews: set[str] = field(default_factory=set)
    """The documents that hold an overview."""
    shown: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each output folder, a digest of the marks last written to each document."""


@dataclass
class Build:
    """What lasts for one run of Sphinx."""

    options: Options | None = None
    """None when conf.py has an error, which is reported once and fails the build."""
    result: GateResult | None = None
    """What marks and the overview are made from. None where the builder gets neither."""
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)
    """The marks of each document, by section id."""
    slots: dict[str, str] = field(default_factory=dict)
    """The HTML that goes in place of each slot."""
    unread_forms: list[tuple[nodes.Element, Reading]] = field(default_factory=list)
    """The sections of the document being read, each with its reading, which is still empty."""
    paths: Paths | None = None
    written_config: WrittenConfig | None = None
    on_site: Callable[[Site], None] | None = None
    """Set by the command line, which wants the pages in place of the gate."""

    @property
    def shows_marks(self) -> bool:
        """Whether any section can get a badge or a banner."""
        return self.options is not None and self.options.shows_marks


_builds: WeakKeyDictionary[Sphinx, Build] = WeakKeyDictionary()


def build_of(app: Sphinx) -> Build:
    """Give the state of an application's present run."""
    return _builds.setdefault(app, Build())


def kept_in(env: BuildEnvironment) -> Kept:
    """Give the state that an environment keeps."""
    kept: Kept = vars(env).setdefault(_KEPT, Kept())
    return kept


def start_afresh(env: BuildEnvironment, code_stamp: str) -> None:
    """Drop all that an environment keeps."""
    vars(env)[_KEPT] = Kept(code_stamp)


def slot_for(app: Sphinx, markup: str, *place: str) -> str:
    """Give the comment that stands in for some HTML. `place` tells it from all others."""
    slot = f"<!--slot {digest(*place)}-->"
    # Search previews are cut from the finished page. Sphinx leaves out only scripts, styles and
    # the class `headerlink`, whose look our CSS undoes.
    build_of(app).slots[slot] = f'<div class="headerlink stability-unquoted">{markup}</div>\n'
    return slot
