"""A page or section of a real project as a one-page site, in a scratch clone of that project."""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

Case = dict[str, Any]
"""An entry of a data file: at least a `repo` and a `page`."""
Outcome = TypeVar("Outcome")

SITE = "one-page"
_CASES_AT_ONCE = 32
_MARKDOWN_EXTENSIONS = ["admonition", "attr_list", "pymdownx.details", "pymdownx.superfences"]
# Stand-ins for the projects' own directives, and for autodoc, which would import the project.
_SPHINX_SETUP = """
from sphinx.directives.code import CodeBlock
def setup(app):
    for name in ("setting", "signal", "command", "reqmeta"):
        app.add_crossref_type(name, name)
    for name in ("click-example", "click-run"):
        app.add_directive(name, CodeBlock)
"""
_REWRITES = (
    (r'(?m)^(\s*```+ ?\w*) +(?:tab=".*|config-example)$', r"\1"),
    (r"\.\. auto(class|method|attribute|function)::", r".. \1::"),
    (r"\.\. click:", ".. click-"),
    (r"\.\. tab::", ".. admonition::"),
    (r"\{% include.*%\}", ""),
)


class Heading(NamedTuple):
    """A heading, whose lines count from 1."""

    title: str
    level: int
    first: int
    last: int


def headings_of(page: str, text: str) -> list[Heading]:
    """List a page's headings without the product's help, so that any release gets the same."""
    headings, styles, fence, lines = [], [], "", text.split("\n")
    for number, (above, line) in enumerate(zip(["", *lines], lines, strict=False), 1):
        if page.endswith(".rst"):
            if re.fullmatch(r"([=~^*#\"'+-])\1{2,}", line) and 0 < len(above) <= len(line):
                overlined = lines[number - 3] == line
                styles.append((line[0], overlined))
                level = styles.index(styles[-1])
                headings.append(Heading(above.strip(), level, number - 1 - overlined, number))
        elif marks := re.match(r"\s*(```+)[^`]*$", line):
            fence = "" if fence and marks[1] >= fence else fence or marks[1]
        elif not fence and (found := re.match(r"(#+) (.*)", line)):
            headings.append(Heading(found[2], len(found[1]), number, number))
        elif not fence and re.fullmatch("-{4,}", line) and above:
            headings.append(Heading(above, 2, number - 1, number))
    return headings


def only_section(page: str, text: str, line: int) -> str:
    """Blank all but the section that holds a line, and the headings above it."""
    lines, headings = text.split("\n"), headings_of(page, text)
    above = [heading for heading in headings if heading.first <= line]
    end = headings[len(above)].first if headings[len(above) :] else len(lines) + 1
    kept, level = set(range(above[-1].first if above else 1, end)), sys.maxsize
    for heading in reversed(above):
        if heading.level < level:
            level = heading.level
            kept.update(range(heading.first, heading.last + 1))
    return "\n".join(text if number in kept else "" for number, text in enumerate(lines, 1))


def git(folder: Path, *arguments: str) -> str:
    """Run git, and give its output."""
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    command = ["git", *identity, "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@dataclass
class Clone:
    """A project's code with a site of ours beside it."""

    root: Path
    config: Path
    python: str

    def run(self, *arguments: str) -> Any:
        """Run a command of the product, and give its JSON."""
        command = [self.python, "-m", "draft_stability", *arguments, "--format", "json"]
        done = subprocess.run(
            [*command, "-f", str(self.config)], cwd=self.root, capture_output=True, encoding="utf-8"
        )
        if done.returncode not in (0, 1) or not done.stdout:
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout)

    def write(self, page: str, text: str) -> None:
        """Save a page in the site."""
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
        (self.root / SITE / Path(page).name).write_text(text, encoding="utf-8")

    def commit(self, code: str | None = None) -> None:
        """Commit the site and its records, with the code as it is at the commit `code`."""
        if code:
            git(self.root, "restore", "-SW", "-s", code, ".", f":!{SITE}*", ":!*.stability*")
        git(self.root, "add", "-A")
        git(self.root, "commit", "-q", "--allow-empty", "-m", "Next")


@dataclass
class Bench:
    """Where the projects are, and which release and model to try on them."""

    repositories: Path
    backend: str
    python: str

    def repository(self, case: Case) -> Path:
        """Give the git directory of a case's project."""
        return self.repositories / str(case["repo"]).replace("/", "+")

    def page_at(self, case: Case, commit: str) -> str:
        """Give a case's page as it is at a commit."""
        return git(self.repository(case), "show", f"{commit}:{case['page']}")

    @contextmanager
    def clone(self, case: Case, commit: str) -> Iterator[Clone]:
        """Check out a commit's code, with an empty site that has `sources: auto`."""
        with TemporaryDirectory() as folder:
            root = Path(folder)
            git(root, "clone", "-q", "--shared", "--no-checkout", str(self.repository(case)), ".")
            left_out = ("!/docs/", "!*.png", "!*.gif", "!*.gz")
            git(root, "sparse-checkout", "set", "--no-cone", "/*", *left_out)
            git(root, "checkout", "-q", "--detach", commit)
            (root / SITE).mkdir()
            yield Clone(root, self._configure(root, case), self.python)

    def _configure(self, root: Path, case: Case) -> Path:
        backend = {"command": shlex.split(self.backend), "timeout": 3600, "concurrency": 32}
        options = {"backend": backend, "rules": [{"match": "**", "sources": ["auto"]}]}
        if case.get("host") == "sphinx":
            config = root / SITE / "conf.py"
            settings = {
                "extensions": ["sphinx_stability", *["myst_parser"] * case["page"].endswith(".md")],
                "root_doc": Path(case["page"]).stem,
                **{f"stability_{name}": value for name, value in options.items()},
            }
            lines = (f"{name} = {value!r}\n" for name, value in settings.items())
            config.write_text("".join(lines) + _SPHINX_SETUP)
        else:
            config = root / f"{SITE}.yml"
            site = {"site_name": "Case", "docs_dir": SITE, "plugins": [{"stability": options}]}
            config.write_text(json.dumps({**site, "markdown_extensions": _MARKDOWN_EXTENSIONS}))
        return config


def parser_for(usage: str | None) -> argparse.ArgumentParser:
    """Declare the arguments that each benchmark of the trace takes."""
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("data", type=Path, help="the file of cases")
    parser.add_argument("repositories", type=Path, help="a folder of clones, named OWNER+NAME")
    parser.add_argument("backend", help="a command from prompt to reply")
    parser.add_argument("--python", default=sys.executable, help="the Python of another release")
    parser.add_argument("--only", nargs="+", metavar="CASE")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep each case's JSON")
    return parser


def run_cases(
    arguments: argparse.Namespace,
    cases: Mapping[str, Case],
    work: Callable[[Bench, Case], Outcome],
) -> dict[str, Outcome]:
    """Run the chosen cases side by side, since they mostly wait for the model."""
    bench = Bench(arguments.repositories.resolve(), arguments.backend, arguments.python)
    names = arguments.only or list(cases)

    def run(name: str) -> Outcome:
        try:
            outcome = work(bench, cases[name])
        except Exception as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            raise
        if arguments.save:
            arguments.save.mkdir(parents=True, exist_ok=True)
            (arguments.save / f"{name}.json").write_text(json.dumps(outcome, indent=1))
        return outcome

    with ThreadPoolExecutor(_CASES_AT_ONCE) as pool:
        futures = {name: pool.submit(run, name) for name in names}
    return {name: future.result() for name, future in futures.items()}


def share(flags: Iterable[object]) -> str:
    """Say how many are true."""
    values = list(flags)
    return f"{sum(map(bool, values))} of {len(values)}"
