"""A site as it was at a commit, which its host reads from a copy while this process works on."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from draft_stability.gate.assessment import Assessment
from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.sides import Comparison
from draft_stability.history.checkout import Base, Checkout, checked_out, find_base
from draft_stability.hosts.apart import forms_of, loading, with_forms
from draft_stability.hosts.declaration import NotEnabled, Request
from draft_stability.hosts.discovery import find_config, is_our_config
from draft_stability.model.site import Site
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import FileError

# What only the copy's config names may have been uninstalled since.
_REQUEST = Request(make_do=True)


@contextmanager
def reading_base(given: Path | None, ref: str) -> Iterator[Callable[[Site], Branch]]:
    """Start to read a site as it was where HEAD left `ref`.

    Give a function that waits for that, and sets today's site beside it. Call it as late as can be.
    """
    config_file = find_config(given)
    base = find_base(config_file, ref)
    with reading_commit(config_file, base) as wait:

        def branch_of(site: Site) -> Branch:
            new = Assessment.of(with_forms(site, forms_of(site)))  # while the base is being read
            comparison = Comparison(_side_of(wait(site), site), new)
            return Branch(comparison, base, lambda at: side_at(site, Base(base.repository, at)))

        yield branch_of


def side_at(site: Site, commit: Base) -> Assessment:
    """Read a site as it was at a commit. It has no pages if the gate was off then."""
    with reading_commit(site.paths.config_file, commit) as wait:
        return _side_of(wait(site), site)


@contextmanager
def reading_commit(config_file: Path, at: Base) -> Iterator[Callable[[Site], Site | None]]:
    """Start to read a site from a copy of a commit, which lasts as long as the context.

    Give a function that takes today's site and waits. It gives None if the gate was off then.
    """
    with checked_out(at) as copy:
        former = _former_config(config_file, copy)
        if former is None:
            yield lambda _: None
            return
        start = partial(loading, former, _REQUEST, _import_folders(copy))

        def wait(today: Site) -> Site | None:
            site = _outcome(first_try)
            # Only today's pages show which ignored files they need. Few sites need any.
            if copy.add_ignored({path for page in today.pages.values() for path in page.files}):
                with start() as second_try:
                    site = _outcome(second_try)
            if isinstance(site, FileError):
                cause = f"cannot read the site as it was at {at.commit[:12]}: {site.cause}"
                raise StabilityError(cause)
            return site

        with start() as first_try:
            yield wait


def _outcome(wait: Callable[[], Site]) -> Site | FileError | None:
    try:
        return wait()
    except FileError as error:
        return None if isinstance(error, NotEnabled) else error


def _side_of(former: Site | None, today: Site) -> Assessment:
    if former is None:
        return Assessment.unrecorded(replace(today, pages={}))
    side = Assessment.of(former)
    # Reports point into the config file, and the copy's will be gone.
    paths = replace(former.paths, config_file=today.paths.config_file)
    return replace(side, site=replace(former, paths=paths))


def _former_config(config_file: Path, copy: Checkout) -> Path | None:
    """Find the copy's config file, even if it has moved since, or the site would look new."""
    if copy.place_of(config_file).is_file():
        return copy.place_of(config_file)
    configs = filter(is_our_config, copy.deleted_since())
    return min(configs, key=lambda path: path.name != config_file.name, default=None)


def _import_folders(copy: Checkout) -> list[Path]:
    """List the copy's folders whose originals Python imports from, so that docstrings are its."""
    folders = [Path(entry).resolve() for entry in sys.path]
    # An editable install may put a finder of its own in the place of a folder.
    modules = (path.parent if path.stem == "__init__" else path for path in copy.root.rglob("*.py"))
    for name in sorted(filter(str.isidentifier, {path.stem for path in modules})):
        with suppress(ValueError):
            if (spec := find_spec(name)) and spec.has_location and spec.origin:
                folders.append(Path(spec.origin).resolve().parents[bool(spec.parent)])
    own = (folder for folder in folders if folder.is_relative_to(copy.base.repository))
    return list(filter(Path.is_dir, map(copy.place_of, dict.fromkeys(own))))
