"""Where the gate cannot see, it says so. Where it can, it does not fail."""

import pytest

from tests.support.history import Story, commit, git
from tests.support.sites import run_cli

TERMS = "Parcels wait at the depot for 14 days. Crates are never opened."
AUTODOC = "extensions += ['sphinx.ext.autodoc', 'sphinx.ext.autosummary']"
SNIPPETS = "markdown_extensions: [pymdownx.snippets]"
RULES = [{"match": "terms*", "owner": "human"}]


def story_with(root, host, extra):
    story = Story(root, host)
    story.project.configure(extra, rules=RULES)
    return story


@pytest.mark.parametrize(
    ("host", "extra", "asked"),
    [
        ("rst", AUTODOC, ".. automodule:: no_such_depot"),
        ("rst", AUTODOC, ".. autofunction:: json.no_such_depot"),
        ("rst", AUTODOC, ".. autosummary::\n\n   no_such_depot"),
        ("rst", "", ".. include:: no_such_depot.txt"),
        ("rst", "", ".. literalinclude:: no_such_depot.txt"),
        ("rst", "", ".. raw:: html\n   :file: no_such_depot.html"),
        ("rst", "", ".. csv-table::\n   :file: no_such_depot.csv"),
        ("myst", "", "```{include} no_such_depot.txt\n```"),
        ("mkdocs", SNIPPETS, '--8<-- "no_such_depot.txt"'),
    ],
)
def test_missing_text_fails_only_the_protected_section_that_asks(tmp_path, host, extra, asked):
    story = story_with(tmp_path, host, extra)
    pinned = "# Guide\n\n## Terms\n<!-- stability: {owner: human} -->\n\n"
    story.person(f"{pinned}{TERMS}\n\n## API\n\n{asked}\n", "guide")
    story.person(TERMS)
    assert story.project.codes() == []
    caveats = story.project.cli("report", "--format", "json").json["caveats"]
    assert any("missing from 1 page" in it and "no_such_depot" in it for it in caveats)
    story.person(f"{TERMS}\n\n{asked}")
    assert story.project.codes() == ["text-missing"]


def hook_that_replaces(old, new):
    handler = f"lambda app, name, text: text.append(text.pop().replace({old!r}, {new!r}))"
    return f"def setup(app): app.connect('source-read', {handler})"


@pytest.mark.parametrize(
    ("host", "extra", "text", "is_untraced"),
    [
        ("rst", "rst_epilog = '.. |n| replace:: 30'", "Refunds take |n| days.", True),
        ("rst", "rst_epilog = '.. |n| replace:: 14'", "Refunds take |n| days.", True),
        ("rst", "rst_epilog = '.. |how| replace:: seldom'", "Refunds are |how| late.", True),
        ("rst", "rst_epilog = '.. |how| replace:: seldom'", "Refunds are\n|how|\nlate.", True),
        ("rst", "", "Refunds take |n| days.\n\n.. |n| replace:: 30", True),
        ("rst", hook_that_replaces("@N@", "30"), "Refunds take @N@ days.", True),
        (
            "myst",
            "myst_enable_extensions = ['substitution']\nmyst_substitutions = {'n': 30}",
            "Refunds take {{ n }} days.",
            True,
        ),
        ("rst", "release = '2.7'", "These are the terms of |release|, as of |today|.", False),
        ("rst", "", "Ask |us| first.\n\n.. |us| replace:: the depot", False),
        ("rst", "", "See :pep:`8` [#]_.\n\n.. [#] Or ask.", False),
        ("mkdocs", "", "Write `{{ n }}` or {{ n }} for 10<sup>3</sup> crates.", False),
        ("mkdocs", "markdown_extensions: [footnotes]", "Ask.[^a]\n\n[^a]: At the desk.", False),
        ("mkdocs", "", "|Size|Days|Fee|\n|-|-|-|\n|Small|3|none|\n|Large|5|some|", False),
    ],
)
def test_a_short_value_from_elsewhere_is_untraced(tmp_path, host, extra, text, is_untraced):
    story = story_with(tmp_path, host, extra)
    title = "Terms\n=====" if host == "rst" else "# Terms"
    story.project.write(story.project.path("terms"), f"{title}\n\n{TERMS}\n\n{text}\n")
    story.person()
    assert story.project.notices() == ["untraced"] * is_untraced


def test_a_translation_is_untraced_even_if_its_original_is_approved(tmp_path):
    story = story_with(tmp_path, "rst", "language = 'fr'\nlocale_dirs = ['locale']")
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"'
    messages = f'{header}\n\nmsgid "{TERMS}"\nmsgstr "Les colis attendent 30 jours."\n'
    story.project.write("docs/locale/fr/LC_MESSAGES/terms.po", messages)
    story.person(TERMS)
    assert story.project.notices() == ["untraced"]
    story.project.decide("approve", "terms")
    assert story.project.notices() == ["untraced"]
    assert "in translation" in story.project.cli("report").output


@pytest.mark.parametrize(
    ("host", "dropped"),
    [
        ("mkdocs", "plugins: [retired, {stability: {rules: [{match: 'terms*', owner: human}]}}]"),
        ("mkdocs", "theme: {name: retired, palette: dark}"),
        ("mkdocs", "markdown_extensions: [retired]"),
        ("mkdocs", "hooks: [retired_hook.py]"),
        ("mkdocs", "markdown_extensions: {toc: {slugify: !!python/name:retired.slug ''}}"),
        (
            "mkdocs",
            "plugins: [{stability: {retired: 1, rules: [{match: 'terms*', owner: human}]}}]",
        ),
        ("rst", "stability_retired = True"),
        ("rst", "extensions.append('retired')"),
        ("rst", "import retired\nhtml_theme = 'retired'\nhtml_theme_path = [retired.path()]"),
    ],
)
def test_a_base_is_checked_without_what_has_been_dropped(tmp_path, host, dropped):
    story = story_with(tmp_path, host, dropped)
    story.project.write("retired_hook.py", "import retired")
    base = story.person(TERMS)
    story.configure()
    story.person()
    result = story.project.check("--base", base)
    [notice] = result["notices"]
    assert (result["findings"], notice["code"]) == ([], "base-incomplete")
    assert "retired" in notice["message"]
    story.agent(TERMS.partition(" Crates")[0])
    assert story.project.codes("--base", base) == ["model-edit"]
    story.configure(rules=[])
    story.person()
    assert "protection-weakened" in story.project.codes("--base", base)


def test_only_a_shallow_boundary_behind_head_is_missing_history(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    story = Story(origin)
    story.person(TERMS)
    story.person()
    git(origin, "checkout", "--orphan", "published")
    commit(origin, "One")
    commit(origin, "Two")
    git(tmp_path, "clone", "--single-branch", "-b", "main", origin.as_uri(), clone)
    for branch, depth, fails in (("published", 1, False), ("main", 2, False), ("main", 1, True)):
        git(clone, "fetch", "origin", branch, f"--depth={depth}")
        result = run_cli("check", cwd=clone)
        assert (result.code, "history-incomplete" in result.output) == (fails, fails)


@pytest.mark.parametrize("host", ["mkdocs", "rst"])
def test_a_corrupt_record_is_not_shown_as_no_measurement(tmp_path, host):
    project = Story(tmp_path, host).project
    project.configure(git=False, badges="measured", banners="measured")
    project.write(project.record("guide"), "sections: [")
    project.build(strict=False)
    page = project.html("guide")
    assert "could not read the record" in page
    assert "Nobody has measured" not in page
    assert "Who writes: not set" not in page


def test_a_page_whose_macros_fail_is_missing_its_text(tmp_path):
    pytest.importorskip("mkdocs_macros")
    story = story_with(tmp_path, "mkdocs", f"plugins: [macros, {{stability: {{rules: {RULES}}}}}]")
    story.person(f"{TERMS}\n\n{{% include 'gone.md' %}}")
    assert story.project.codes() == ["text-missing"]


def test_zensical_reports_missing_text_and_a_dropped_extension(tmp_path):
    pytest.importorskip("zensical")
    kept = f"pymdownx.snippets, {{draft_stability: {{rules: {RULES}}}}}"
    story = Story(tmp_path)
    story.project.write("mkdocs.yml", f"site_name: T\nmarkdown_extensions: [retired, {kept}]")
    base = story.person(TERMS)
    story.project.write("mkdocs.yml", f"site_name: T\nmarkdown_extensions: [{kept}]")
    story.person(f'{TERMS}\n\n--8<-- "gone.txt"')
    result = story.project.check("--base", base)
    assert [it["code"] for it in result["findings"]] == ["text-missing"]
    assert [it["code"] for it in result["notices"]] == ["base-incomplete"]
