"""A program or config written against a release keeps working in every later one.

A later release may add to each list here. It may also reword its messages and default labels.
"""

import dataclasses
import inspect
import json
import re
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from types import FunctionType

import pytest
import yaml

import draft_stability
from draft_stability.config.codes import Code
from draft_stability.hosts.declaration import Host
from tests.promises.release import RELEASE, frozen, shape
from tests.support.sites import Project, run_cli, run_module

OFFERED = frozen("offered.json")
SCRIPTS = frozen("scripts.json")


@pytest.mark.parametrize("module", OFFERED["exports"])
def test_exports(module):
    imported = import_module(module)
    for name in OFFERED["exports"][module]:
        assert name in imported.__all__
        assert callable(getattr(imported, name))


@pytest.mark.parametrize("name", OFFERED["signatures"])
def test_arguments_keep_their_names_places_and_defaults(name):
    module, _, attribute = name.partition(":")
    then = OFFERED["signatures"][name]
    signature = inspect.signature(getattr(import_module(module), attribute))
    now = list(signature.parameters.values())
    assert [parameter.name for parameter in now[: len(then)]] == [old["name"] for old in then]
    for old, new in zip(then, now, strict=False):
        assert new.kind is new.POSITIONAL_OR_KEYWORD
        assert new.default == old.get("default", new.default)
    # This raises if an argument that was optional, or a new one, has to be given.
    signature.bind(*(None for old in then if "default" not in old))


def test_ensemble_score_gives_the_same_result():
    result = draft_stability.ensemble_score(
        "Can I return an order?", "Within 30 days.", "States the window.", lambda prompt: "4", 1
    )
    assert isinstance(result, draft_stability.EnsembleResult)
    assert isinstance(result.variants, tuple)
    assert isinstance(result.variants[0], draft_stability.Variant)
    fields = json.loads(json.dumps(dataclasses.asdict(result)))
    assert set(OFFERED["ensemble_result"]) - shape(fields) == set()
    assert (result.score, result.verdict, result.margin) == (4, "pass", 1.5)
    assert (result.stable, result.borderline, result.method) == (True, False, "direct")


def test_bad_arguments_raise_the_exported_error():
    with pytest.raises(draft_stability.StabilityError):
        draft_stability.ensemble_score("Query", "Response", "", lambda prompt: "4")


@pytest.mark.parametrize(("group", "name"), OFFERED["entry_points"])
def test_entry_points_load(group, name):
    if "zensical" in name or group == "markdown.extensions":
        pytest.importorskip("zensical")
    (point,) = distribution("draft-stability").entry_points.select(group=group, name=name)
    kinds = {
        "console_scripts": FunctionType,
        "draft_stability.hosts": Host,
        "markdown.extensions": type,
        "mkdocs.plugins": type,
    }
    assert isinstance(point.load(), kinds[group])


def test_the_package_runs_as_a_module(tmp_path):
    result = run_module("draft_stability", "--version", cwd=tmp_path)
    assert (result.code, result.stdout.strip()) == (0, distribution("draft-stability").version)


def test_extras_and_commit_hooks():
    extras = distribution("draft-stability").metadata.get_all("Provides-Extra")
    assert set(OFFERED["extras"]) - set(extras) == set()
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    assert set(OFFERED["hooks"]) - {hook["id"] for hook in yaml.safe_load(hooks)} == set()


def test_finding_codes():
    assert set(OFFERED["codes"]) - {code.value for code in Code} == set()


@pytest.mark.parametrize("command", OFFERED["commands"])
def test_flags_and_their_choices(command, tmp_path):
    usage = run_cli(command, "--help", cwd=tmp_path)
    assert usage.code == 0, usage.output
    flags = OFFERED["commands"][command]
    assert set(flags) - set(re.findall(r"(?<![\w-])--?[\w-]+", usage.stdout)) == set()
    choices = [word for flag in flags for choice in flags[flag] for word in (flag, choice)]
    # Words are checked in order, so a choice that is refused stops the command before `--help`.
    result = run_cli(command, *choices, "--help", cwd=tmp_path)
    assert result.code == 0, result.output


@pytest.mark.parametrize("name", SCRIPTS)
def test_scripts_get_their_exit_codes_and_json(open_site, name):
    site = open_site("mkdocs")
    site.add(RELEASE / "inputs")
    for step in SCRIPTS[name]:
        if "replace" in step:
            site.replace(*step["replace"])
            continue
        result = site.cli(*step["run"])
        assert result.code == step["code"], (step["run"], result.output)
        if "json" in step:
            assert set(step["json"]) - shape(result.json) == set(), step["run"]
        for name in step.get("writes", ()):
            assert (site.root / name).is_file(), step["run"]


def test_score_gives_cautions_as_sentences():
    words = ("score", "--fixture", "cautions.json", "--scorer", "shingle", "--format", "json")
    sections = run_cli(*words, cwd=RELEASE / "inputs").json["sections"]
    for name, cautions in OFFERED["cautions"].items():
        assert set(cautions) - set(sections[name]["cautions"]) == set()


def nth(accepted, number):
    """One value for every key, so that a few configs try all the values."""
    return {key: values[number % len(values)] for key, values in accepted.items()}


@pytest.mark.parametrize("number", range(max(map(len, OFFERED["options"].values()))))
def test_options_and_their_values(either_project, number):
    options = nth(OFFERED["options"], number)
    del options["fail_on_stale"]  # the changelog gives its upgrade step
    either_project.configure(**options)
    result = either_project.cli("status")
    assert result.code == 0, result.output


@pytest.mark.parametrize("option", ["backend", "judge"])
def test_backend_keys_and_their_values(mkdocs_project, option):
    for backend in OFFERED["backends"]:
        mkdocs_project.configure(**{option: backend})
        result = mkdocs_project.cli("status")
        assert result.code == 0, result.output


def test_the_keys_of_rules_and_pins(project):
    pins = [{key: value} for key, values in OFFERED["keys"].items() for value in values]
    project.configure(rules=[{"match": "index.*", **pin} for pin in pins])
    sections = (
        f"## Part {number}\n\n<!-- stability: {json.dumps(pin)} -->\n\nText.\n"
        for number, pin in enumerate(pins)
    )
    project.page("guide", "\n".join(["# Guide\n", *sections]))
    assert "pin-invalid" not in project.codes()
    verdicts = project.verdicts("guide")
    assert verdicts[f"part-{pins.index({'owner': 'human'})}"] == "HUMAN"
    assert verdicts[f"part-{pins.index({'exempt': True})}"] == "EXEMPT"


@pytest.mark.parametrize("host", ["rst", "myst"])
def test_the_forms_of_the_sphinx_directives(tmp_path, host):
    project = Project(tmp_path, host)
    project.write(project.path("guide"), OFFERED["directives"][host])
    expected = {"guide": "UNMEASURED", "options": "HUMAN", "bare": "EXEMPT", "content": "HUMAN"}
    assert project.verdicts("guide") == expected
    assert project.codes() == []


@pytest.mark.parametrize("host", ["mkdocs", "sphinx"])
def test_a_sites_own_labels_and_styles(open_site, host):
    site = open_site(host)
    labels = {
        name: " ".join([f"[{name}]", *(f"{{{field}}}" for field in fields)])
        for name, fields in OFFERED["labels"].items()
    }
    if host == "mkdocs":
        site.replace("mkdocs.yml", "samples: 3", f"samples: 3\n      labels: {json.dumps(labels)}")
    else:
        site.replace("docs/conf.py", "samples = 3", f"samples = 3\nstability_labels = {labels}")
    built = site.build()
    shown = [f"[{name}]" for name in OFFERED["main_labels"]]
    filled = ["[approved] @example/docs", "[contact] @example/legal", "[samples] 3"]
    assert [text for text in (*shown, *filled, *OFFERED["styles"]) if text not in built] == []
