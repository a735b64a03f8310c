"""Bad input in real builds: a message, a failure and no traceback."""

from tests.support.pages import page_of, with_guide


def test_unreadable_records_pins_and_rules_fail_every_strict_build(either_project):
    site = with_guide(either_project)
    site.record("guide").write_text("<<<<<<< ours\n")
    site.record("index").write_text("format: 99\n")
    site.record("terms").write_text("format: 1\nsections: 3\n")
    site.page("terms", page_of(("Refunds", "<!-- stability: {onwer: human} -->")))
    site.configure(rules=[{"match": "leagl/**", "owner": "human"}])
    before = site.stored()
    for flags in ((), ("-q",)):
        # Before 8.1, Sphinx stops at its first warning.
        result = site.build(*flags, *["--keep-going"] * (site.host != "mkdocs"))
        assert result.code != 0
        assert "Traceback" not in result.output
        for place, cause in [
            (site.record("guide").name, "merge conflict"),
            (site.record("index").name, "Upgrade"),
            (site.record("terms").name, "schema"),
            (site.path("terms"), "Did you mean 'owner'"),
            ("leagl/**", "matches no page"),
        ]:
            assert any(place in line and cause in line for line in result.output.split("\n"))
    assert site.stored() == before


def test_a_misspelt_option_fails_even_an_ordinary_build(either_project):
    either_project.configure(require_aproval=True)
    result = either_project.build(strict=False)
    assert result.code != 0
    assert "require_approval'?" in result.output
    assert "Traceback" not in result.output
