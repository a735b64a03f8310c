"""Reading a site in a process of its own, which hands it back as data.

A host imports a project's modules and keeps them by name, so one process can read only one state
of a site.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import read_site
from draft_stability.model.form import Form
from draft_stability.model.page import Page, SectionKey
from draft_stability.model.site import Site
from draft_stability.util.cache import PACKAGES
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError
from draft_stability.util.process import collect_seldom


def load_afresh(config_file: Path, request: Request) -> Site:
    """Read a site that may have changed since this process read it."""
    with loading(config_file, request) as wait:
        return wait()


@contextmanager
def loading(
    config_file: Path, request: Request, import_from: Sequence[Path] = ()
) -> Iterator[Callable[[], Site]]:
    """Start to read a site, and give a function that waits for it.

    Modules in the folders `import_from` come first, also for programs that a page runs.
    """
    first = list(map(str, import_from))
    python_path = os.pathsep.join(filter(None, (*first, os.environ.get("PYTHONPATH"))))
    with TemporaryFile() as job, TemporaryFile() as answer, TemporaryFile() as log:
        pickle.dump((config_file, request, Path.cwd(), [*first, *sys.path]), job)
        job.seek(0)
        reader = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],  # where no module of the project can hide one of ours
            env={**os.environ, "PYTHONPATH": python_path},
            stdin=job,
            stdout=answer,
            stderr=log,
        )

        def wait() -> Site:
            if reader.wait():
                log.seek(0)
                last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise FileError(
                    config_file, f"reading it failed ({reader.returncode}). {last_line}"
                )
            answer.seek(0)
            return _unpacked(answer, config_file)

        try:
            yield wait
        finally:
            reader.kill()
            reader.wait()


def forms_of(site: Site) -> dict[SectionKey, Form]:
    """Work out the form of every section."""
    return {section.key: section.form() for section in site.sections()}


def with_forms(site: Site, forms: Mapping[SectionKey, Form]) -> Site:
    """Give a site whose sections have their forms at hand."""

    def settled(page: Page) -> Page:
        sections = (replace(each, form=partial(tuple, forms[each.key])) for each in page.sections)
        return replace(page, sections=tuple(sections))

    return replace(site, pages={name: settled(page) for name, page in site.pages.items()})


def _answer() -> None:
    """Read the site that standard input asks for, and write it to standard output."""
    config_file, request, folder, search_path = pickle.load(sys.stdin.buffer)
    for package in PACKAGES:  # before a project's own copy of them can be found
        import_module(package)
    sys.path[:] = search_path
    os.chdir(folder)
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # plugins print, and so do the programs that they run
        try:
            site = read_site(config_file, request)
        except StabilityError as error:
            cause = error.cause if isinstance(error, FileError) else str(error)
            pickle.dump((NotEnabled if isinstance(error, NotEnabled) else FileError, cause), answer)
        else:
            pickle.dump(site, answer)
            # Forms are worked out here, while files such as images are as the host found them.
            pickle.dump(forms_of(site), answer)


def _unpacked(answer: IO[bytes], config_file: Path) -> Site:
    site = pickle.load(answer)
    if not isinstance(site, Site):
        error_type, cause = site
        raise error_type(config_file, cause)
    return with_forms(site, pickle.load(answer))


if __name__ == "__main__":
    collect_seldom()
    _answer()
