"""Finding the site, naming its parts, and the shape of the output."""

import shutil

import pytest

from tests.support.drafts import SETTLED, UNSETTLED
from tests.support.pages import with_guide
from tests.support.sites import run_cli


def test_the_config_is_found_from_below_or_named_and_paths_are_from_here(either_project):
    site = with_guide(either_project, retry=UNSETTLED[0])
    config = "mkdocs.yml" if site.host == "mkdocs" else "docs/conf.py"
    (site.root / "src/deep").mkdir(parents=True)
    for cwd, flags, folder in [
        (site.docs, (), ""),
        (site.root / "src/deep", (), "../../docs/"),
        (site.root.parent, ("-f", f"project/{config}"), "project/docs/"),
    ]:
        result = run_cli("check", "--format", "json", *flags, cwd=cwd)
        assert result.code == 1
        assert result.json["findings"][0]["path"] == f"{folder}guide{site.suffix}"


def test_conf_py_is_found_in_docs_source(sphinx_project):
    moved = shutil.move(sphinx_project.docs, sphinx_project.root / "source")
    sphinx_project.docs.mkdir()
    shutil.move(moved, sphinx_project.docs)
    rows = sphinx_project.cli("status", "--format", "json").json["sections"]
    assert [row["page"] for row in rows] == ["guide.rst", "index.rst"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mkdocs.yml", None, "no such file"),
        ("notes.txt", "", "expected conf.py, mkdocs.yaml, mkdocs.yml"),
        ("setup.py", "", "expected conf.py, mkdocs.yaml, mkdocs.yml"),
        ("mkdocs.yml", "site_name: Test", "Add `- stability`"),
        ("mkdocs.yml", "site_name: [", "MkDocs cannot read"),
        ("conf.py", "", 'Add "sphinx_stability"'),
        ("conf.py", "extensions = [", "never closed"),
        ("conf.py", "import not_installed", "not_installed"),
    ],
)
def test_an_unusable_config_exits_2(tmp_path, name, text, cause):
    (tmp_path / "docs").mkdir()
    if text is not None:
        (tmp_path / name).write_text(text)
    result = run_cli("check", "-f", name, cwd=tmp_path)
    assert (result.code, result.stdout) == (2, "")
    assert name in result.stderr and cause in result.stderr


def test_no_config_says_how_to_name_one(tmp_path):
    result = run_cli("status", cwd=tmp_path)
    assert result.code == 2
    assert "-f PATH" in result.stderr


def test_status_lists_sections_and_a_noisy_config_stays_off_stdout(sphinx_project):
    site = with_guide(sphinx_project)
    site.configure(extra="print('noise')")
    rows = site.cli("status", "--format", "json", site.root / site.path("guide")).json["sections"]
    expected = {"page": "guide.rst", "id": "retry", "title": "Retry", "verdict": "HUMAN"}
    expected |= {"line": site.line_of("guide", "Retry"), "stale": False}
    assert expected.items() <= rows[-1].items()


def test_a_fixture_naming_no_heading_imports_nothing(either_project):
    before = with_guide(either_project).stored()
    result = either_project.import_drafts("guide", {"Install": UNSETTLED, "Rerty": SETTLED})
    assert (result.code, either_project.stored()) == (2, before)
    assert "fixture.json" in result.stderr and "Did you mean 'retry'" in result.stderr


def test_a_repeated_heading_needs_its_id(mkdocs_project):
    mkdocs_project.page("guide", "## Linux\n### Install\n## Windows\n### Install\n")
    result = mkdocs_project.import_drafts("guide", {"Install": UNSETTLED})
    assert result.code == 2
    assert "linux/install, windows/install" in result.stderr
    mkdocs_project.measured("guide", {"windows/install": UNSETTLED})
    assert list(mkdocs_project.entries("guide")) == ["windows/install"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("approve", "", "--by", "docs"), "blank"),
        (("approve", "docs/guide.md#retry", "--by", " "), "blank"),
        (("approve", "docs/giude.md#retry", "--by", "docs"), "Did you mean 'docs/guide.md'"),
        (("forget", "docs/guide.md#retry", "docs/guide.md#nope"), "no heading 'nope'"),
        (("forget", "docs/guide.md#"), "#SECTION"),
    ],
)
def test_a_bad_target_changes_nothing(mkdocs_project, words, cause):
    before = with_guide(mkdocs_project).stored()
    result = mkdocs_project.cli(*words, "--reason", "Checked")
    assert (result.code, mkdocs_project.stored()) == (2, before)
    assert cause in result.stderr


def test_a_section_can_be_named_as_status_prints_it(either_project):
    site = with_guide(either_project)
    [row] = [line for line in site.cli("status").stdout.split("\n") if "#retry" in line]
    address = row.split()[0]
    assert address == f"guide{site.suffix}#retry"
    explained = site.cli("explain", address)
    assert (explained.code, explained) == (0, site.cli("explain", f"docs/{address}"))
    assert site.cli("forget", address, "--reason", "Settled").code == 0
    assert site.verdicts("guide")["retry"] == "UNMEASURED"


def test_a_missing_page_is_not_taken_for_its_namesake_in_the_folder_above(mkdocs_project):
    site = with_guide(mkdocs_project)
    folder = site.page("old/index", "# Old\n").parent
    result = run_cli("forget", "guide.md", "--reason", "Deleted", cwd=folder)
    assert result.code == 2
    assert site.verdicts("guide")["retry"] == "HUMAN"


@pytest.mark.parametrize("folder", ["docs/source", "doc", "doc/source"])
def test_a_config_is_found_in_the_usual_folders(tmp_path, folder):
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "conf.py").write_text('extensions = ["sphinx_stability"]\n')
    (tmp_path / folder / "index.rst").write_text("Home\n====\n")
    assert "index.rst#home" in run_cli("status", cwd=tmp_path).stdout
