"""Options, rules and pins, and what is said about wrong ones."""

import pytest

from draft_stability.config.rules import read_rule
from tests.support.pages import guide


@pytest.mark.parametrize(
    ("glob", "page", "covers"),
    [
        ("legal/**", "legal/eu/terms.md", True),
        ("legal/**", "legality.md", False),
        ("legal/", "legal/terms.md", True),
        ("./changelog.md", "changelog.md", True),
        ("*.md", "guide/retry.md", False),
        ("**/*.md", "index.md", True),
    ],
)
def test_globs_start_at_the_docs_folder(glob, page, covers):
    assert read_rule({"match": glob, "exempt": True}).covers(page) is covers


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"baners": "all"}, "banners'?"),
        ({"banners": "mesured"}, "Did you mean 'measured'"),
        ({"require_approval": "maybe"}, "true or false"),
        ({"fail_on_stale": True}, "fail_on_stale is gone. Add 'stale' to "),
        ({"rules": [{"match": "*", "onwer": "human"}]}, "Did you mean 'owner'"),
        ({"rules": [{"owner": "human"}]}, "needs 'match'"),
        ({"rules": ["legal/**"]}, "keys and values"),
    ],
)
def test_a_bad_option_names_the_config_and_the_cause(either_project, options, cause):
    either_project.configure(**options)
    result = either_project.cli("check")
    assert result.code == 2
    assert ("mkdocs.yml" if either_project.host == "mkdocs" else "conf.py") in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("keys", "kind"), [({"owner": "human"}, "findings"), ({"exempt": True}, "notices")]
)
def test_a_rule_that_matches_no_page_is_reported(either_project, keys, kind):
    either_project.configure(rules=[{"match": "leagl/**", **keys}])
    [report] = either_project.check()[kind]
    assert report["code"] == "rule-unmatched"
    lines = (either_project.root / report["path"]).read_text().split("\n")
    assert "leagl/**" in lines[report["line"] - 1]


def test_a_rule_for_an_excluded_page_is_no_mistake(either_project):
    site = either_project
    site.page("drafts/terms", "# Terms\n")
    extra = "exclude_docs: drafts/" if site.host == "mkdocs" else "exclude_patterns = ['drafts']"
    site.configure(extra, rules=[{"match": "drafts/**", "owner": "human"}])
    assert site.check() == {"findings": [], "notices": []}


@pytest.mark.parametrize(
    ("pin", "cause"),
    [
        ("{onwer: human}", "Did you mean 'owner'"),
        ("{owner: humna}", "Did you mean 'human'"),
        ("{backend: x}", "unknown key 'backend'"),
    ],
)
def test_a_bad_pin_is_a_finding_at_its_line(project, pin, cause):
    project.page("guide", guide(retry=f"<!-- stability: {pin} -->"))
    [finding] = project.check()["findings"]
    assert (finding["code"], finding["path"]) == ("pin-invalid", project.path("guide"))
    assert finding["line"] == project.line_of("guide", "stability:")
    assert cause in finding["message"]


@pytest.mark.parametrize(
    "pin", ["{owner: human", "human", "{}", "{contact: @example/docs}", "{exempt: !!bool maybe}"]
)
def test_a_malformed_pin_is_a_finding(mkdocs_project, pin):
    mkdocs_project.page("guide", guide(retry=f"<!-- stability: {pin} -->"))
    assert mkdocs_project.codes() == ["pin-invalid"]
