"""Editing mkdocs.yml, with MkDocs's own loader as the judge."""

from difflib import SequenceMatcher

import pytest
from mkdocs.utils.yaml import yaml_load

from draft_stability.hosts import FileError
from mkdocs_stability.config_file import with_plugin

RULES = [{"match": "legal/**", "owner": "human"}, {"match": "*: é, #1.md", "exempt": True}]
OPTIONS = {"badges": "measured", "fail_on": ["protected-changed"]}
LAYOUTS = {
    "no key": ("site_name: A # ours\n", ["search"]),
    "no last line end": ("site_name: A", ["search"]),
    "ends in a block of text": ("copyright: |\n  One\n  # two\n", ["search"]),
    "block": ("plugins:\n    - tags # é\n\n# Next\nsite_name: A\n", ["tags"]),
    "indentless": ("plugins:\n- a\n- b:\n    c:\n    - 1\nsite_name: A\n", ["a", "b"]),
    "block of text": ("plugins:\n  - a:\n      b: |\n        c\n\nsite_name: A\n", ["a"]),
    "alias last": ("x: &x {b: 1}\nplugins:\n  - a: *x\nsite_name: A\n", ["a"]),
    "tags": ("plugins:\n  - a:\n      b: !ENV [B, 1]\n      c: !!python/name:os.getcwd\n", ["a"]),
    "quoted key": ('"plugins":\n  - a\n', ["a"]),
    "nested key": ("extra:\n  plugins: [a]\n", ["search"]),
    "flow": ("name: 😀é\nplugins: [a, {b: {c: 1}}] # two\n", ["a", "b"]),
    "no plugins wanted": ("plugins: []\n", []),
    "mapping": ("plugins:\n  a: {}\n  b:\nsite_name: A\n", ["a", "b"]),
    "flow mapping": ("plugins: {a: {}}\n", ["a"]),
    "empty mapping": ("plugins: {}\n", []),
}


def loaded(path):
    """Give a config's other settings, and its plugins as pairs."""
    with path.open("rb") as stream:
        config = yaml_load(stream)
    plugins = config.pop("plugins", None) or []
    items = plugins if isinstance(plugins, list) else [plugins]
    pairs = [p for it in items for p in (it.items() if isinstance(it, dict) else [(it, {})])]
    return config, pairs


def switched_on(path, text, rules, others):
    path.write_text(text, encoding="utf-8")
    settings, plugins = loaded(path)
    options = {**OPTIONS, "rules": rules} if rules else OPTIONS
    edited = with_plugin(path, options)
    path.write_text(edited, encoding="utf-8")
    new_settings, (*kept, ours) = loaded(path)
    assert new_settings == settings
    assert ours == ("stability", options)
    assert [name for name, _ in kept] == others
    assert kept == plugins or not plugins
    return edited


@pytest.mark.parametrize("rules", [RULES, []])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_our_entry_is_added(tmp_path, layout, rules):
    text, others = LAYOUTS[layout]
    edited = switched_on(tmp_path / "mkdocs.yml", text, rules, others)
    steps = SequenceMatcher(None, text, edited, autojunk=False).get_opcodes()
    assert {step[0] for step in steps} == {"equal", "insert"}


def test_comments_stay_with_what_they_describe(tmp_path):
    above, below = "plugins:\n  - a:\n      b: 1\n      # c: 2\n", "\n# The name\nsite_name: A\n"
    edited = switched_on(tmp_path / "mkdocs.yml", above + below, [], ["a"])
    assert edited.startswith(f"{above}  - stability:\n") and edited.endswith(f"]\n{below}")


@pytest.mark.parametrize(
    ("parent", "child", "others"),
    [
        ("plugins:\n  a: {}\n", "plugins:\n  b: {}\n", ["a", "b"]),
        ("plugins: [a]\n", "plugins: [b]\n", ["b"]),
    ],
)
def test_inherited_plugins_stay_on(tmp_path, parent, child, others):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/base.yml").write_text(parent)
    switched_on(tmp_path / "mkdocs.yml", f"INHERIT: shared/base.yml\n{child}", RULES, others)


@pytest.mark.parametrize(
    "text",
    [
        "plugins: &all [a]\nextra:\n  shown: *all\n",
        "x: &all [a]\nplugins: *all\n",
        "x: &none\nplugins: *none\n",
        "plugins: !ENV [PLUGINS, [a]]\n",
        "{site_name: A}\n",
        "x: &x\n  plugins: [a]\n<<: *x\n",
        "INHERIT: base.yml\n",
        "plugins:\nsite_name: A\n",
        "---\nsite_name: A\n...\n",
        "  site_name: A\n",
        "plugins: [\n  a, # one\n]\n",
    ],
)
def test_an_edit_that_would_change_more_is_left_to_the_user(tmp_path, text):
    (tmp_path / "mkdocs.yml").write_text(text)
    with pytest.raises(FileError, match=r"Add this under `plugins:`(.|\n)*legal/\*\*"):
        with_plugin(tmp_path / "mkdocs.yml", {"rules": RULES})


def test_a_config_for_zensical_gets_no_plugin_that_it_would_ignore(tmp_path):
    (tmp_path / "mkdocs.yml").write_text("theme:\n  variant: modern\n")
    with pytest.raises(FileError, match=r"markdown_extensions(.|\n)*- draft_stability:"):
        with_plugin(tmp_path / "mkdocs.yml", {"rules": RULES})
