"""Files that users have stored stay readable. Never edit the folders that this reads."""

import json
from pathlib import Path

import yaml

from draft_stability.config.scoring import CAUTIONS
from draft_stability.records.model import as_data
from draft_stability.records.store import read_store
from draft_stability.util.cache import Cache

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1"
KEYS = {sentence: key for key, sentence in CAUTIONS.items()}


def test_format_1_opens_whole(tmp_path):
    store = read_store(FORMAT_1, Cache(tmp_path))
    assert store.errors == []
    for name, parse, opened in [
        ("guide.md.yml", yaml.safe_load, as_data(store.records["guide.md"])),
        ("guide.md.drafts.json", json.loads, {"drafts": as_data(store.drafts["guide.md"])}),
        ("baseline.yml", yaml.safe_load, {"accepted": as_data(store.baseline)}),
    ]:
        stored = parse((FORMAT_1 / name).read_text(encoding="utf-8"))
        for entry in stored.get("sections", {}).values():
            if "cautions" in entry:
                entry["cautions"] = [KEYS[sentence] for sentence in entry["cautions"]]
        if "outline" in stored:
            approved = [
                key for key in stored["outline"] if "approval" in stored["sections"].get(key, ())
            ]
            assert opened.pop("orders") == [approved]
        assert stored == {"format": 1, **opened}
