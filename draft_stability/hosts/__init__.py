"""The one module of the core that a host imports.

A host declares itself as a `Host`, turns each page into a `Page` (with `read_page` from HTML, or
`build_page` from its own tree), hands the `Site` to `run_gate`, and shows the `GateResult`.
These names serve the hosts of this distribution, and may change with them.
"""

# ruff: noqa: F401
# mypy: implicit-reexport

from draft_stability.config.options import OPTION_READERS, Options, read_options, take_out_unknown
from draft_stability.hosts.build import (
    GateResult,
    PageByPage,
    run_gate,
    sources_behind,
    verdicts_only,
)
from draft_stability.hosts.declaration import ConfigOutline, Host, NotEnabled, Request
from draft_stability.hosts.html.blocks import text_of
from draft_stability.hosts.html.forms import ICON_NAME, HtmlPlace, HtmlReader, hiding_classes
from draft_stability.hosts.html.marking import (
    fragment_for,
    holds_section,
    source_without_our_comments,
    style_element,
    without_our_comments,
)
from draft_stability.hosts.html.pages import read_page
from draft_stability.hosts.html.parts import LANDMARK, anchor_of
from draft_stability.model.findings import Finding, printable
from draft_stability.model.form import Kind, Piece
from draft_stability.model.outline import Part, build_page
from draft_stability.model.page import TOP_ID, Block, BlockKind, Comment, Page, Section
from draft_stability.model.paths import CACHE_FOLDER, RECORD_FOLDER, Paths
from draft_stability.model.pins import pin_in_comment, pin_in_front_matter
from draft_stability.model.reading import PieceOrigin, Reading, Surroundings, build_days
from draft_stability.model.shown import BOX, DEFINITION, IMAGE, TAB, Cell, Layout
from draft_stability.model.site import Site
from draft_stability.records.comment import is_record_file, record_files
from draft_stability.render import STYLESHEET
from draft_stability.render.html import mark_html, overview_html
from draft_stability.render.marks import Mark
from draft_stability.render.overview import OVERVIEW_MARKER, Overview
from draft_stability.text.inline import LINKED_TITLE, LOWERED, RAISED, TITLE_ROLES, plain
from draft_stability.text.markup import FRONT_MATTER, is_rst
from draft_stability.util.cache import code_stamp
from draft_stability.util.documents import parse_yaml
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError, digest, read_text, work_tree_of, working_in
