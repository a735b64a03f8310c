"""Recorded drafts: text that is pasted from one is a model's."""

from collections.abc import Iterator, Sequence
from typing import Any

from draft_stability.evidence.interface import Evidence, Inquiry, Match, Origin
from draft_stability.model.prose import Prose
from draft_stability.records.store import Store
from draft_stability.util.files import digest, shown

KIND = "draft"


def find(inquiry: Inquiry) -> Evidence:
    """Seek every draft of the site in the targets, unless neither side has changed."""
    targets, paths, store = inquiry.targets, inquiry.paths, inquiry.store
    if not (targets and store.drafts_files):
        return Evidence()
    # Messages name these files, so their names are part of the result.
    files = {file.page: shown(store.drafts_path(file.page)) for file in store.drafts_files}
    state = digest(*(f"{files[it.page]} {it.content_digest}" for it in store.drafts_files))
    keys = [digest(target.text) for target in targets]
    by_key = dict(zip(keys, targets, strict=True))

    def search(missing: Sequence[str]) -> list[list[Any]]:
        return _search([by_key[key] for key in missing], store, files)

    rows = paths.cache.derived_each("matches", paths.docs_dir, state, keys, search)
    return Evidence(
        {
            target.section.key: list(_matches_from(found))
            for target, found in zip(targets, rows, strict=True)
        }
    )


def _search(targets: Sequence[Prose], store: Store, files: dict[str, str]) -> list[list[Any]]:
    """List each target's matches, as plain data for the cache."""
    from draft_stability.evidence.matcher import Passage, find_matches  # a warm build does without

    passages = []
    for page, drafts in store.drafts.items():
        for draft in drafts:
            description = f"a model's draft of '{draft.section}', kept in {files[page]}"
            origin = Origin(KIND, digest(draft.text), description)
            passages.append(Passage(draft.text, origin, (*draft.quoted, *draft.held)))
    return [
        [(it.origin.name, it.origin.description, it.sentences, it.whole, it.words) for it in found]
        for found in find_matches(targets, passages)
    ]


def _matches_from(rows: list[Any]) -> Iterator[Match]:
    for name, description, sentences, whole, words in rows:
        yield Match(Origin(KIND, name, description), tuple(sentences), tuple(whole), words=words)
