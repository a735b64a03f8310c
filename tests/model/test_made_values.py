"""A value that the build made is left out of a form, and nothing else is."""

import pickle
from datetime import date

import pytest

from draft_stability.hosts import Paths, read_page
from draft_stability.model.form import Kind, Piece


def text_read(folder, shown, made):
    """The form's text for a page whose source holds none of what it shows."""
    sources, paths = {folder / "p.md": "{{ text }}"}, Paths(folder / "mkdocs.yml", folder)
    page = read_page("p.md", sources, f"<p>{shown}</p>", (), paths, made=[made])
    return "".join(piece.text for piece in page.sections[0].form()).strip()


@pytest.mark.parametrize(
    ("shown", "made"),
    [
        ("Caution", "on"),
        ("Turn it on first", "on"),
        ("Use the stable branch", "stable"),
        ("Use dev1 or v1beta", "v1"),
        ("Use utf8 in 8bit mode, or 1.8 or 8.1", "8"),
        ("Take 1.0rc1", "1.0"),
        ("Model X2020-03-04b", date(2020, 3, 4)),
    ],
)
def test_an_authors_words_stay(tmp_path, shown, made):
    assert text_read(tmp_path, shown, made) == shown


@pytest.mark.parametrize(
    ("shown", "made"),
    [
        ("Built from {}.", "v1.2-3-gabc1234"),
        ("Built from {}.", "abcdefa"),
        ("Get v{} now", "1.2"),
        ("Get depot_{}_all.deb", "1.2"),
        ("版本{}的条款", "1.2"),
        ("Built on {}.", date(2020, 3, 4)),
    ],
)
def test_a_whole_value_is_left_out(tmp_path, shown, made):
    assert text_read(tmp_path, shown.format(made), made) == shown.format("\N{GEAR}")


def test_a_page_keeps_its_forms_through_a_pickle(tmp_path):
    sources, paths = {tmp_path / "p.md": "{{ text }}"}, Paths(tmp_path / "mkdocs.yml", tmp_path)
    page = read_page("p.md", sources, "<p>Get <code>1.2</code></p>", (), paths, made=["1.2"])
    [section] = pickle.loads(pickle.dumps(page)).sections
    assert section == page.sections[0]
    assert Piece(Kind.CODE, "\N{GEAR}") in section.form()
    assert Piece(Kind.CODE, "1.2") in section.rendered_form()
