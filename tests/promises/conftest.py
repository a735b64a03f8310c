from functools import cache

import pytest

from tests.promises.release import RELEASE, rebuild

# The frozen stand-in for a model only drafts and judges. A real one can also trace.
TRACING = """
import re

from tests.support.tracing import is_tracing, trace_reply

reply_as_frozen = reply


def reply(prompt):
    if not is_tracing(prompt):
        return reply_as_frozen(prompt)
    first_line = re.search(r"<<<.{8} section .*\\n(.*)", prompt)[1]
    return trace_reply(prompt, {first_line: "e"})
"""


def with_tracing(site):
    [model] = site.root.rglob("release_1_model.py")
    model.write_text(model.read_text(encoding="utf-8") + TRACING, encoding="utf-8")
    return site


UPGRADE_STEPS = {
    "mkdocs": ("mkdocs.yml", "fail_on_stale: true", "fail_on: [stale]"),
    "sphinx": ("docs/conf.py", "fail_on_stale = True", 'fail_on = ["stale"]'),
    "zensical": ("zensical.toml", "fail_on_stale = true", 'fail_on = ["stale"]'),
}


def upgraded(site):
    """Take the step that the changelog asks of a config."""
    site.replace(*UPGRADE_STEPS[site.host])
    return site


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory):
    return cache(lambda host: upgraded(with_tracing(rebuild(host, tmp_path_factory.mktemp(host)))))


@pytest.fixture
def open_site(rebuilt, tmp_path):
    """Gives a fresh copy of a host's frozen site. Zensical reads the MkDocs site."""

    def copy(host):
        if host != "zensical":
            return rebuilt(host).copy(tmp_path / host)
        pytest.importorskip("zensical")
        site = rebuilt("mkdocs").copy(tmp_path / host)
        site.host = host
        site.add(RELEASE / host / "config")
        (site.root / "mkdocs.yml").unlink()
        return upgraded(site)

    return copy
