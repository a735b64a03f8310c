"""The main job, through real builds of each host."""

import re

from tests.support.drafts import BY_A_PERSON, INSTALL, SETTLED, UNSETTLED

GUIDE = "# Guide\n\nWelcome.\n\n## Install\n\n{install}\n\n## Retry\n\nRead this.\n\n{retry}\n"


def recorded(project, retry=BY_A_PERSON):
    project.page("guide", GUIDE.format(install=INSTALL, retry=retry))
    result = project.import_drafts("guide", {"Install": SETTLED, "retry": UNSETTLED})
    assert result.code == 0, result.output


def test_every_heading_gets_a_badge_and_a_banner(project):
    recorded(project)
    result = project.build()
    assert result.code == 0, result.output
    html = project.html("guide")
    assert re.findall(r'data-verdict="(.+?)"', html) == ["unmeasured", "model-draft", "human"]
    assert html.count('class="stability-banner"') == 3


def test_a_pasted_draft_fails_a_strict_build_every_time(project):
    recorded(project, retry=UNSETTLED[1])
    place = f"{project.path('guide')}:{project.line_of('guide', 'The client')}"
    parallel = () if project.host == "mkdocs" else ("-j", "2")
    for flags in (parallel, (), ("-q",)):
        result = project.build(*flags)
        assert result.code != 0
        assert place in result.output
        assert "The client retries a failed upload 5 times" in result.output
        assert "Traceback" not in result.output


def test_an_ordinary_build_warns_and_succeeds(project):
    recorded(project, retry=UNSETTLED[1])
    result = project.build(strict=False)
    assert result.code == 0
    assert "Model-written text in the HUMAN section 'Retry'" in result.output


def test_a_pin_protects_its_subheadings_and_is_not_published(project):
    recorded(project)
    pin = '<!-- stability: {owner: human, contact: "@example/legal", brief: Confidential} -->'
    project.page("terms", f"# Terms\n{pin}\n\n## Refunds\n\n{INSTALL}\n")
    assert project.verdicts("terms") == {"terms": "HUMAN", "refunds": "HUMAN"}
    assert project.codes() == ["model-text"]
    project.build(strict=False)
    assert "@example/legal" in project.html("terms")
    assert "Confidential" not in project.html("terms")
