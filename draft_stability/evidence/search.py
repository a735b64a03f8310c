"""The kinds of evidence: recorded drafts, fixes, commits and declarations."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from draft_stability.config.codes import Code
from draft_stability.evidence import git
from draft_stability.evidence.interface import Evidence, Inquiry, Match, Origin
from draft_stability.model.prose import Prose
from draft_stability.text.inline import is_quoted_from
from draft_stability.text.sentences import sentences_in
from draft_stability.util.cache import fill_each
from draft_stability.util.files import digest, shown

_DECLARATION = Origin(
    "declared",
    name="",
    description="text declared as `written_by: model`",
    code=Code.DECLARED_MODEL_TEXT,
    remedy="Rewrite it in your own words and remove the declaration",
)


def gather_evidence(inquiry: Inquiry) -> dict[str, Evidence]:
    """Put an inquiry to each kind of evidence, and give the answers by kind."""
    return {kind: find(inquiry) for kind, find in KINDS.items()}


def _drafts(inquiry: Inquiry) -> Evidence:
    """Seek every recorded draft of the site in the targets, unless neither side has changed."""
    targets, paths, store = inquiry.targets, inquiry.paths, inquiry.store
    if not (targets and store.drafts_files):
        return Evidence()
    # Messages name these files, so their names are part of the result.
    files = {file.page: shown(store.drafts_path(file.page)) for file in store.drafts_files}
    state = digest(*(f"{files[file.page]} {file.content_digest}" for file in store.drafts_files))
    keys = [digest(target.text) for target in targets]
    by_key = dict(zip(keys, targets, strict=True))

    def search(missing: Sequence[str]) -> list[list[Match]]:
        from draft_stability.evidence import matcher  # a warm build is spared its libraries

        passages = []
        for page, drafts in store.drafts.items():
            for draft in drafts:
                description = f"a model's draft of '{draft.section}', kept in {files[page]}"
                origin = Origin("draft", digest(draft.text), description)
                passages.append(
                    matcher.ModelPassage(draft.text, origin, (*draft.quoted, *draft.held))
                )
        return matcher.find_matches([by_key[key] for key in missing], passages)

    slot = paths.cache.slot("matches", paths.docs_dir, state, dict[str, list[Match]])
    found = zip(targets, fill_each(slot, keys, search), strict=True)
    return Evidence({target.section.key: matches for target, matches in found})


def _fixes(inquiry: Inquiry) -> Evidence:
    """Seek what `verify --fix` wrote: on its own page, or on any if that page is gone."""
    store = inquiry.store
    by_page: dict[str | None, list[tuple[str, Origin]]] = defaultdict(list)
    for page, record in store.records.items():
        for fix in (fix for entry in record.sections.values() for fix in entry.fixes):
            description = f"a fix by `verify --fix`, kept in {shown(store.record_path(page))}"
            origin = Origin("fix", digest(fix), description)
            by_page[page if page in inquiry.pages else None].append((fix, origin))
    matches = defaultdict(list)
    for target in inquiry.targets:
        for fix, origin in (*by_page[target.section.page], *by_page[None]):
            if numbers := _sentences_of(fix, target):
                matches[target.section.key].append(Match(origin, numbers, numbers))
    return Evidence(dict(matches))


def _sentences_of(fix: str, target: Prose) -> tuple[int, ...]:
    """Give the sentences of which a fix wrote more than half."""
    written = sentences_in([fix])
    return tuple(
        number
        for number, sentence in enumerate(target.sentences)
        if any(
            2 * len(own.words) > len(sentence.words) and is_quoted_from(own.text, sentence.text)
            for own in written
        )
    )


def _declarations(inquiry: Inquiry) -> Evidence:
    """Match every sentence of each section that has `written_by: model`."""
    matches = {}
    for target in inquiry.targets:
        if inquiry.settings[target.section.key].written_by == "model":
            everything = tuple(range(len(target.sentences)))
            matches[target.section.key] = [Match(_DECLARATION, everything, everything)]
    return Evidence(matches)


KINDS: dict[str, Callable[[Inquiry], Evidence]] = {
    "draft": _drafts,
    "fix": _fixes,
    "commit": git.find,
    "declared": _declarations,
}
