"""A drafts file is validated once for each content."""

from draft_stability.records import store
from draft_stability.util.cache import Cache


def test_only_changed_drafts_are_validated_again(tmp_path, monkeypatch):
    folder, cache = tmp_path / "records", Cache(tmp_path / "cache")
    folder.mkdir()
    path = folder / "guide.md.drafts.json"
    path.write_text('{"format": 1, "drafts": [{"section": "a", "text": "b"}]}')
    cold = store.read_store(folder, cache)
    with monkeypatch.context() as patch:
        patch.delattr(store, "validate")
        assert store.read_store(folder, cache) == cold
    path.write_text('{"format": 1, "drafts": [{"section": "a", "text": 123}]}')
    for _ in range(2):
        [error] = store.read_store(folder, cache).errors
        assert "breaks the drafts schema" in str(error)
