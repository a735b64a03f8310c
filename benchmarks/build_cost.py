"""The CPU time of a real site's build with the plugin, over the same build without it.

Give it the mkdocs.yml or conf.py of a site that does not use the plugin. It works on a copy of
the project, in which every section gets a record with five drafts.
"""

import argparse
import compileall
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.recorded import cost_of, record_everything
from draft_stability.hosts.discovery import load_site
from draft_stability.model.paths import CACHE_FOLDER
from draft_stability.util.files import working_in
from tests.support.history import commit

PACKAGES = ("draft_stability", "mkdocs_stability", "sphinx_stability")
COPIES = ("without", "warm", "cold")


def switched_on(config: Path, text: str) -> str:
    if config.suffix == ".py":
        return f"{text}\nextensions = [*globals().get('extensions', []), 'sphinx_stability']\n"
    added, count = re.subn(r"(?m)^plugins:\s*\n( *)-", r"plugins:\n\1- stability\n\1-", text)
    return added if count else f"{text}\nplugins: [search, stability]\n"


def build_command(config: Path, out: Path) -> list[object]:
    if config.suffix == ".py":
        return ["sphinx", "-q", config.parent, out]
    return ["mkdocs", "build", "-q", "-f", config, "-d", out]


def prepare(project: Path, config: str, folder: Path) -> None:
    """Three copies with the same records, of which `without` does not use the plugin."""
    root = shutil.copytree(project, folder / "warm", ignore=shutil.ignore_patterns(".git"))
    text = (root / config).read_text(encoding="utf-8")
    (root / config).write_text(switched_on(root / config, text), encoding="utf-8")
    commit(root)
    sys.path.append(str(root))  # as `python -m` does for the builds
    with working_in(root):
        site = load_site(root / config)
    record_everything(site)
    commit(root)
    print(f"{len(site.pages)} pages, {len(list(site.sections()))} sections.")
    for name in ("cold", "without"):
        shutil.copytree(root, folder / name)
    (folder / "without" / config).write_text(text, encoding="utf-8")


def one_round(folder: Path, config: str) -> dict[str, float]:
    """The builds share one core at the same time, so that a machine's moods hit them alike."""

    def seconds(name: str) -> float:
        root, out = folder / name, folder / f"{name}-out"
        shutil.rmtree(out, ignore_errors=True)
        return cost_of(*build_command(root / config, out), cwd=root).seconds

    shutil.rmtree(folder / "cold" / CACHE_FOLDER, ignore_errors=True)
    with ThreadPoolExecutor(len(COPIES)) as pool:
        return dict(zip(COPIES, pool.map(seconds, COPIES), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("config", help="from the project's folder")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for package in PACKAGES:  # as pip does when it installs them
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with TemporaryDirectory() as folder:
        prepare(arguments.project, arguments.config, Path(folder))
        _, *rounds = (
            one_round(Path(folder), arguments.config) for _ in range(arguments.rounds + 1)
        )
    print(f"Without the plugin: {median(times['without'] for times in rounds):.1f} s")
    for name in ("warm", "cold"):
        ratios = sorted(times[name] / times["without"] for times in rounds)
        print(f"{name}: {median(ratios):.2f} times (from {ratios[0]:.2f} to {ratios[-1]:.2f})")


if __name__ == "__main__":
    main()
