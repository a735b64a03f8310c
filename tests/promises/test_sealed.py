"""Seals that the second release stored hold on the same text, and on no other."""

import shutil

import pytest
import yaml

from tests.promises.release import RELEASE, Site, facts

PAGES = {"mkdocs": "docs/index.md", "sphinx": "docs/index.rst"}
SIGN_OFF = ("--by", "@example/docs", "--reason", "Read again.")


@pytest.fixture(params=PAGES)
def site(request, tmp_path):
    frozen = RELEASE.with_name("release-2") / request.param
    return Site(shutil.copytree(frozen, tmp_path / "site"), request.param)


def broken(site):
    findings = site.cli("check", "--format", "json").json["findings"]
    return [(finding["code"], finding["section"]) for finding in findings]


def test_they_hold_also_once_the_record_is_rewritten(site):
    record = f"docs/.stability/{PAGES[site.host].removeprefix('docs/')}.yml"

    def approvals():
        entries = yaml.safe_load(site.read(record))["sections"].values()
        return facts([entry["approval"] for entry in entries][1:])

    before = approvals()
    assert broken(site) == []
    site.json("approve", f"{PAGES[site.host]}#terms", *SIGN_OFF)
    assert site.read(record).startswith("format: 3\n")
    assert approvals() == before
    assert broken(site) == []


@pytest.mark.parametrize(
    ("old", "new", "section"),
    [("30 days.", "30 days!", "refunds"), ("The fees", "No fees", "fees"), ("void", "on", "fees")],
)
def test_a_change_breaks_them(site, old, new, section):
    site.replace(PAGES[site.host], old, new)
    assert broken(site) == [("seal-broken", section)]


def test_their_order_outlasts_a_rewrite(site):
    start = "## {}\n" if site.host == "mkdocs" else "{}\n--"
    text = site.read(PAGES[site.host])
    fees, refunds = (text.index(start.format(title)) for title in ("Fees", "Refunds"))
    site.replace(PAGES[site.host], text, f"{text[:fees]}{text[refunds:]}\n{text[fees:refunds]}")
    site.json("approve", f"{PAGES[site.host]}#terms", *SIGN_OFF)
    assert ("seal-broken", "fees") in broken(site)


def test_approving_again_has_them_cover_images(site):
    site.json("approve", "docs", *SIGN_OFF)
    site.replace("docs/fees.svg", "5", "50")
    assert ("seal-broken", "fees") in broken(site)
