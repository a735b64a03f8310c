"""Open questions and divergent claims are internal unless a site publishes them."""

import yaml

from tests.support.pages import with_guide

QUESTION = "Does the <b>zeppelin</b> queue drain?"
CLAIM = "the quagga limit"


def test_they_are_published_only_on_request_and_never_searchable(project):
    def files_that_tell(**options):
        project.configure(**options)
        result = project.build()
        assert result.code == 0, result.output
        files = project.published().items()
        return [name for name, text in files if "zeppelin" in text or "quagga" in text]

    marker = ".. stability-overview::" if project.host == "rst" else "<!-- stability-overview -->"
    project.page("overview", f"# Overview\n\n{marker}\n")
    path = with_guide(project).record("guide")
    record = yaml.safe_load(path.read_text(encoding="utf-8"))
    record["sections"]["retry"] |= {"open_questions": [QUESTION], "divergent": [CLAIM]}
    path.write_text(yaml.safe_dump(record), encoding="utf-8")

    assert files_that_tell() == []
    assert "found questions that its sources leave open" in project.html("guide")

    assert files_that_tell(publish_questions=True) in (["guide/index.html"], ["guide.html"])
    assert "Open question: Does the &lt;b&gt;zeppelin" in project.html("guide")
    assert f"The drafts differ on: {CLAIM}" in project.html("guide")

    assert files_that_tell() == []
