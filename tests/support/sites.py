"""Tiny real projects, written once and built by any host."""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import yaml

from draft_stability.cli import main
from draft_stability.util.files import working_in

HOSTS = ("mkdocs", "rst", "myst")


@dataclass
class Result:
    """A command's exit status and what it printed."""

    code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(*words, cwd):
    """Run `draft-stability` in this process."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with working_in(cwd), redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
    return Result(code, stdout.getvalue(), stderr.getvalue())


def run_module(*words, cwd, env=None):
    """Run `python -m` with these words, in a process of its own."""
    done = subprocess.run(
        [sys.executable, "-m", *map(str, words)],
        cwd=cwd,
        env={**os.environ, "NO_COLOR": "1", **(env or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def as_rst(markdown):
    """Convert the headings, pins and inline code that test pages use."""

    def heading(found):
        return f"{found[2]}\n{'=-~^'[len(found[1]) - 1] * 2 * len(found[2])}"

    def pin(found):
        options = (
            f"   :{key}: {json.dumps(value) if isinstance(value, list) else value}"
            for key, value in yaml.safe_load(found[1]).items()
        )
        return "\n".join(["", ".. stability::", *options, ""])

    text = re.sub(r"(?m)^(#{1,4}) (.+)$", heading, markdown.replace("`", "``"))
    return re.sub(r"<!-- stability: (.+?) -->", pin, text)


class Project:
    """A site on disk, with the pages `index` and `guide`, for one of `HOSTS`.

    Pages are named without a suffix and written in Markdown, whatever the host.
    """

    def __init__(self, root: Path, host: str, git=False):
        self.root, self.host = root, host
        self.defaults = {} if git else {"git": False}
        self.docs = root / "docs"
        self.suffix = ".rst" if host == "rst" else ".md"
        self.out = root / "site"
        self.configure()
        glob = {"rst": ".. toctree::\n   :glob:\n\n   **", "myst": "```{toctree}\n:glob:\n**\n```"}
        self.page("index", f"# Home\n\n{glob.get(host, '')}\n")
        self.page("guide", "# Guide\n")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def configure(self, extra="", **options):
        """Set our options. `extra` is appended to mkdocs.yml or conf.py."""
        options = {**self.defaults, **options}
        if self.host == "mkdocs":
            config = {"site_name": "Test", "plugins": ["search", {"stability": options}]}
            self.write("mkdocs.yml", yaml.safe_dump(config) + extra)
        else:
            extensions = ["sphinx_stability"] + ["myst_parser"] * (self.host == "myst")
            lines = [f"stability_{name} = {value!r}" for name, value in options.items()]
            self.write("docs/conf.py", "\n".join([f"extensions = {extensions}", *lines, extra]))

    def path(self, page):
        """A page's file, relative to the project's root."""
        return f"docs/{page}{self.suffix}"

    def record(self, page):
        """The path of a page's record."""
        return self.docs / ".stability" / f"{page}{self.suffix}.yml"

    def page(self, page, markdown):
        """Write a page, converted for the host, and give its path."""
        return self.write(self.path(page), as_rst(markdown) if self.host == "rst" else markdown)

    def line_of(self, page, text):
        lines = (self.root / self.path(page)).read_text(encoding="utf-8").split("\n")
        return next(number for number, line in enumerate(lines, 1) if text in line)

    def cli(self, *words):
        return run_cli(*words, cwd=self.root)

    def import_drafts(self, page, sections, *flags, sources=None):
        fixture = {"sections": sections, "sources": sources or {}}
        path = self.write("fixture.json", json.dumps(fixture))
        return self.cli("import", path, "--page", self.path(page), *flags)

    def measured(self, page, sections, *flags, sources=None):
        """Import drafts, and assert that this succeeds."""
        result = self.import_drafts(page, sections, *flags, sources=sources)
        assert result.code == 0, result.output
        return result

    def decide(self, verb, page, section=None, reason="Settled by the team"):
        """Run `approve` or `forget`, and assert that it succeeds."""
        target = self.path(page) + (f"#{section}" if section else "")
        by = ("--by", "@example/docs") if verb == "approve" else ()
        result = self.cli(verb, target, *by, "--reason", reason)
        assert result.code == 0, result.output
        return result

    def entries(self, page):
        """The sections of a page's record, by id."""
        return yaml.safe_load(self.record(page).read_text(encoding="utf-8"))["sections"]

    def stored(self):
        """The bytes of every file in the record folder."""
        files = (self.docs / ".stability").rglob("*")
        return {path: path.read_bytes() for path in files if path.is_file()}

    def published(self):
        """The text of every built file, by name."""
        files = (path for path in self.out.rglob("*") if path.is_file())
        return {
            path.relative_to(self.out).as_posix(): path.read_text("utf-8", errors="replace")
            for path in files
        }

    def notices(self):
        """The code of each notice that `check` reports."""
        return [notice["code"] for notice in self.check()["notices"]]

    def check(self, *flags):
        """Run `check` and give its JSON, asserting that the exit status fits the findings."""
        result = self.cli("check", "--format", "json", *flags)
        assert result.code == bool(result.code != 2 and result.json["findings"]), result.output
        return result.json

    def codes(self, *flags):
        """The code of each finding that `check` reports."""
        return [finding["code"] for finding in self.check(*flags)["findings"]]

    def verdicts(self, page):
        """Each section's verdict by id, in short form."""
        rows = self.cli("status", "--format", "json", self.path(page)).json["sections"]
        return {row["id"]: row["verdict"].split()[0] for row in rows}

    def build(self, *flags, strict=True):
        if self.host == "mkdocs":
            words = ["mkdocs", "build", *["--strict"] * strict]
        else:
            words = ["sphinx", "docs", "site", "-d", "doctrees", *["-W"] * strict]
        return run_module(*words, *flags, cwd=self.root)

    def html(self, page):
        """A page as it was last built."""
        name = f"{page}/index.html" if self.host == "mkdocs" and page != "index" else f"{page}.html"
        return (self.out / name).read_text(encoding="utf-8")
