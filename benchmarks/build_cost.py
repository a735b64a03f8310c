"""The CPU time of a real site's build with the plugin, over the same build without it.

Give it the mkdocs.yml or conf.py of a site that does not use the plugin. It works on a copy of
the project, in which every section gets a record with five drafts.
"""

import argparse
import compileall
import re
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.recorded import cost_of, record_everything
from draft_stability.hosts import load_site, working_in
from tests.support.history import commit

PACKAGES = ("draft_stability", "mkdocs_stability", "sphinx_stability")


def switched_on(config: Path, text: str) -> str:
    if config.suffix == ".py":
        return f"{text}\nextensions = [*globals().get('extensions', []), 'sphinx_stability']\n"
    added, count = re.subn(r"(?m)^plugins:\s*\n( *)-", r"plugins:\n\1- stability\n\1-", text)
    return added if count else f"{text}\nplugins: [search, stability]\n"


def build_command(config: Path, out: Path) -> list[object]:
    if config.suffix == ".py":
        return ["sphinx", "-q", config.parent, out]
    return ["mkdocs", "build", "-q", "-f", config, "-d", out]


def compare(root: Path, config: Path, rounds: int) -> None:
    without = config.read_text(encoding="utf-8")
    ours = switched_on(config, without)
    config.write_text(ours, encoding="utf-8")
    commit(root)
    site = load_site(config)
    record_everything(site)
    commit(root)
    out = root.parent / "out"

    def seconds(text: str) -> float:
        config.write_text(text, encoding="utf-8")
        shutil.rmtree(out, ignore_errors=True)
        return cost_of(*build_command(config, out), cwd=root).seconds

    seconds(without)
    samples = []
    for _ in range(rounds):
        shutil.rmtree(site.cache_dir, ignore_errors=True)
        samples.append((seconds(ours), seconds(without), seconds(ours)))
    print(f"{len(site.pages)} pages, {len(list(site.sections()))} sections.")
    print(f"Without the plugin: {median(plain for _, plain, _ in samples):.1f} s")
    for name, column in (("Warm", 2), ("Cold", 0)):
        ratios = sorted(sample[column] / sample[1] for sample in samples)
        print(f"{name}: {median(ratios):.2f} times (from {ratios[0]:.2f} to {ratios[-1]:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("config", help="from the project's folder")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    for package in PACKAGES:  # as pip does when it installs them
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        shutil.copytree(arguments.project, root, ignore=shutil.ignore_patterns(".git"))
        sys.path.append(str(root))  # as `python -m` does for the builds
        with working_in(root):
            compare(root, root / arguments.config, arguments.rounds)


if __name__ == "__main__":
    main()
