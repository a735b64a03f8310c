"""Editing conf.py, judged by running it."""

from runpy import run_path

import pytest

from sphinx_stability.config_file import with_extension

RULES = [{"match": 'é "a"\\😀.rst', "owner": "human"}, {"match": "news.rst", "exempt": True}]
CONFIGS = [
    'extensions = ["é"]  # one\n',
    "extensions: list = []",
    "",
    "project = 'A'",
    "# extensions = ['a']\nmyst_enable_extensions = ['b']\n",
    "extensions = ['a']\nextensions.append('b')\n",
    "extensions = ('a',)\nextensions += ('b',)\n",
    "extensions = ['a', 'b']\nextensions = [it for it in extensions if it == 'a']\n",
    "extensions = ['a']\nif True:\n    extensions = ['b']\n",
    "if False:\n    extensions = ['b']\n",
    "extensions = 'a b'.split()\ndef setup(app):\n    pass\n",
    "extensions = [\n    ('a'),\n]\n",
    "extensions = ['a']\nfrom shared_settings import *\n",
    "exec('extensions = [\"a\"]')\n",
]


@pytest.mark.parametrize("text", CONFIGS)
def test_we_are_added_to_whatever_the_config_works_out(tmp_path, monkeypatch, text):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "shared_settings.py").write_text("extensions = ['shared']\n")
    config = tmp_path / "conf.py"
    config.write_text(text, encoding="utf-8")
    before = run_path(str(config)).get("extensions", [])
    config.write_text(with_extension(config, {"rules": RULES, "fail_on": ["a"]}), encoding="utf-8")
    after = run_path(str(config))
    assert list(after["extensions"]) == [*before, "sphinx_stability"]
    assert after["stability_rules"] == RULES and after["stability_fail_on"] == ["a"]
    assert config.read_text(encoding="utf-8").startswith(text)
