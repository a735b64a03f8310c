"""Tests read many sites in one process, which no command does."""

import sys
from pathlib import Path

import pytest

from draft_stability.hosts import discovery


@pytest.fixture(autouse=True)
def sites_forget_each_other(monkeypatch, tmp_path_factory):
    """Drop a project's modules after each load, and all that its host keeps of them by name."""
    read_site, projects = discovery.read_site, tmp_path_factory.getbasetemp()

    def read_and_forget(config_file, request):
        before = set(sys.modules)
        _clear_caches()
        try:
            return read_site(config_file, request)
        finally:
            for name in set(sys.modules) - before:
                file = Path(getattr(sys.modules[name], "__file__", None) or "/")
                if file.is_relative_to(projects) and "site-packages" not in file.parts:
                    del sys.modules[name]

    monkeypatch.setattr(discovery, "read_site", read_and_forget)


def _clear_caches():
    if locale := sys.modules.get("sphinx.locale"):
        locale.translators.clear()
    if pycode := sys.modules.get("sphinx.pycode"):
        pycode.ModuleAnalyzer.cache.clear()
    if mkdocstrings := sys.modules.get("zensical.compat.mkdocstrings"):
        mkdocstrings.reset()
