"""Reading marks without a build, and putting a section in a state that needs a model."""

from dataclasses import asdict

import yaml

from draft_stability.hosts import run_gate
from draft_stability.hosts.discovery import load_site
from draft_stability.sources.citations import CitedText
from draft_stability.util.files import working_in


def marks_of(project, page, gate=run_gate):
    """The marks that a build gives one page, by section."""
    with working_in(project.root):
        site = load_site(None)
        return gate(site).marks(site.pages[page + project.suffix])


def edit_entry(project, page, section, **fields):
    """Set some fields of one section's record."""
    path = project.record(page)
    record = yaml.safe_load(path.read_text(encoding="utf-8"))
    record["sections"].setdefault(section, {"title": section.title()}).update(fields)
    path.write_text(yaml.safe_dump(record), encoding="utf-8")


def contradict(project, page, section, text, line="LIMIT = 5"):
    """Store a contradiction, as `verify` does when a line of a source makes some text false."""
    project.write("limits.py", f"{line}\n")
    cited = asdict(CitedText("limits.py", line).cite(1, 1))
    found = {"text": text, "state": "contradicted", "citations": [cited], "source_text": line}
    edit_entry(project, page, section, statements=[found])
