"""Stored files round-trip, and the decoder refuses just what the published schemas refuse."""

import json
import random
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import get_args, get_origin

import pytest
from jsonschema import Draft202012Validator

from draft_stability.model.verdicts import Verdict
from draft_stability.records.formats import BASELINE, DRAFTS, RECORD, SCHEMA_DIR
from draft_stability.records.model import CheckResult, State, as_data
from draft_stability.records.store import Store, read_store
from draft_stability.util.cache import Cache

# Much of this is text that YAML would read as something else.
TEXTS = ["no", "1.10", "1e3", "~", "<<", "=", "2024-01-01", " a: b #", "a\r\n\x85", "\u2028"]
TEXTS += ["a\n<<<<<<< b", "\ufeff", "\0", "é😀", "word  " * 40]
VERDICTS = [Verdict.MODEL_DRAFT, Verdict.MODEL_OUTLINE, Verdict.UNMEASURED]
BY_TYPE = {int: [2, 3], float: [1.0], bool: [True], Verdict: VERDICTS, State: list(State)}
BY_NAME = {"method": "mixed", "action": "forget", "digest": "ab/3"}
ODD_VALUES = [None, True, -1, 0, 1.5, 6, "", "HUMAN", "EXEMPT", [], {}]


def filled(kind, pick):
    """A value with every field given, so that a new field is covered at once."""
    if is_dataclass(kind):
        parts = {f.name: BY_NAME.get(f.name) or filled(f.type, pick) for f in fields(kind)}
        return kind(**parts | ({"verdict": "fail"} if kind is CheckResult else {}))
    if not (inner := get_args(kind)):
        return pick.choice(BY_TYPE.get(kind, TEXTS))
    if get_origin(kind) is tuple:
        return (filled(inner[0], pick),)
    if get_origin(kind) is Mapping:
        return {pick.choice(TEXTS): filled(inner[1], pick)}
    return filled(inner[0], pick)


def changed(data):
    """Every way to replace one value, or to drop or add one key."""
    yield from ODD_VALUES
    if isinstance(data, list):
        yield from ([item] for item in changed(data[0]))
    elif isinstance(data, dict):
        yield {**data, "unknown": 1}
        for key, value in data.items():
            yield {name: item for name, item in data.items() if name != key}
            yield from ({**data, key: item} for item in changed(value))


@pytest.mark.parametrize("seed", range(10))
def test_stored_files_round_trip(tmp_path, seed):
    pick = random.Random(seed)
    record, drafts, baseline = (filled(kind.shape, pick) for kind in (RECORD, DRAFTS, BASELINE))
    store = Store(tmp_path / "records")
    store.write_record("a.md", record)
    store.write_drafts("a.md", drafts)
    store.write_baseline(baseline)
    written = store.record_path("a.md").read_bytes()
    for _ in ("cold", "warm"):
        read = read_store(store.folder, Cache(tmp_path / "cache"))
        assert (read.records, read.drafts) == ({"a.md": record}, {"a.md": drafts})
        assert (read.baseline, read.errors) == (baseline, [])
        store.write_record("a.md", read.records["a.md"])
        assert store.record_path("a.md").read_bytes() == written


@pytest.mark.parametrize("kind", [RECORD, DRAFTS, BASELINE], ids=lambda kind: kind.name)
def test_only_what_fits_the_schema_is_taken_without_it(kind):
    schema = json.loads((SCHEMA_DIR / f"{kind.name}.schema.json").read_text())
    content = as_data(filled(kind.shape, random.Random(0)))
    whole = {"format": kind.format, **({kind.key: content} if kind.key else content)}
    assert kind._is_as_written(whole)
    for data in filter(kind._is_as_written, (whole, *changed(whole))):
        Draft202012Validator(schema).validate(data)


def test_a_valid_file_that_we_would_not_have_written_opens(tmp_path):
    text = "format: 3.0\nsections:\n  a: {samples: 3.0, title: '', checks: []}\n"
    assert RECORD.decode(tmp_path, text).sections["a"].samples == 3
