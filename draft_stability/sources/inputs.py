"""What a measurement depends on, and whether any of it has changed since."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from draft_stability.config.options import Options, prompt_id
from draft_stability.config.rules import Settings
from draft_stability.model.page import Page
from draft_stability.sources.citations import Citation, CitedCode
from draft_stability.sources.library import AUTO, SourceLibrary, Sources
from draft_stability.util.errors import StabilityError
from draft_stability.util.files import digest

UNREADABLE = "unreadable"
"""Stands among the changed inputs for sources that cannot be read, and so cannot be compared."""
_EARLIER_DEFAULT_SAMPLES = 5


def brief_inputs(settings: Settings) -> dict[str, str]:
    """Give the digest of a section's brief."""
    return {"brief": digest(*settings.brief.split())}


def site_inputs(options: Options) -> dict[str, str]:
    """Give the digests of the prompt, the model and its settings."""
    inputs = {"prompt": prompt_id(options.prompt)}
    # A build that only reads records may have no backend, which is no change of model.
    if backend := options.backend:
        inputs["model"] = digest(backend.identity)
        inputs["settings"] = digest(json.dumps([backend.settings, options.samples]))
    return inputs


def code_digest(library: SourceLibrary, named: Sources) -> str:
    """Give a name for what whole files say, whatever their comments, blank lines and order."""
    return digest(*sorted(own for path in named.files for own in _digests_in(library, path)))


def _digests_in(library: SourceLibrary, path: str) -> frozenset[str]:
    """Give the digests of a file's units."""
    text, paths = library.text_of(path) or "", library.paths

    def work() -> list[str]:
        from draft_stability.sources.definitions import definitions_in  # slow to load

        return [excerpt.digest for excerpt in definitions_in(path, text)]

    slot = paths.cache.slot("digests", paths.root / path, text, list[str])
    return frozenset(slot.fill(work) if text else ())


class Freshness:
    """Compares what records were measured from with the project as it is. It never searches."""

    def __init__(self, library: SourceLibrary, options: Options) -> None:
        self._library, self._site_inputs = library, site_inputs(options)
        # A measurement that took the earlier default is as good as one with fewer drafts.
        samples = max(options.samples, _EARLIER_DEFAULT_SAMPLES)
        self._with_more_drafts = site_inputs(replace(options, samples=samples))
        self._code = CitedCode(library)
        self._digests_in = cache(partial(_digests_in, library))
        self._code_digest = cache(partial(code_digest, library))

    def changed_inputs(
        self,
        recorded: Mapping[str, str],
        excerpts: Iterable[tuple[str, str]],
        page: Page,
        settings: Settings,
        cited: Sequence[Citation] = (),
    ) -> tuple[str, ...]:
        """Name the recorded inputs that differ now. `excerpts` are files, each with a digest."""
        # Where nothing sets `sources`, a measurement takes `auto`.
        settings = settings if settings.sources else replace(settings, sources=(AUTO,))
        now = brief_inputs(settings) | self._site_inputs
        changed = [
            name
            for name, value in now.items()
            if name in recorded and recorded[name] not in (value, self._with_more_drafts.get(name))
        ]
        try:
            if "sources" in recorded and (
                self._cited_code_differs(cited, page, settings)
                if cited
                else self._sources_differ(recorded, list(excerpts), page, settings)
            ):
                changed.insert(0, "sources")
        except StabilityError:
            changed.insert(0, UNREADABLE)
        return tuple(changed)

    def _cited_code_differs(
        self, cited: Sequence[Citation], page: Page, settings: Settings
    ) -> bool:
        """Say whether any cited lines have changed, or are no longer among the sources."""
        named = self._library.for_page(page, settings.sources).files
        for citation in cited:
            found = self._code.find(citation)
            if not found and self._library.is_left_out(citation.path):
                raise StabilityError(f"this checkout lacks {citation.path}.")
            if not (found and (AUTO in settings.sources or found.path in named)):
                return True
        return False

    def _sources_differ(
        self,
        recorded: Mapping[str, str],
        excerpts: list[tuple[str, str]],
        page: Page,
        settings: Settings,
    ) -> bool:
        """Say whether any recorded source has changed. Raise an error if one cannot be read."""
        named = self._library.for_page(page, settings.sources)
        if not excerpts:  # whole files, which an earlier release digested byte for byte
            was = recorded["sources"]
            return was != named.digest and was != self._code_digest(named)
        for path, wanted in excerpts:
            is_allowed = AUTO in settings.sources or path in named.files
            if is_allowed and wanted in self._digests_in(path):
                continue
            # Code that has only moved to another file is no change.
            moved_to = self._files_named_like(path) if AUTO in settings.sources else []
            if any(wanted in self._digests_in(name) for name in (*named.files, *moved_to)):
                continue
            if AUTO in settings.sources and self._library.is_left_out(path):
                raise StabilityError(f"this checkout lacks {path}.")
            return True
        return False

    def _files_named_like(self, path: str) -> list[str]:
        ending = f"/{path.rpartition('/')[2]}"
        return [name for name in self._library.names if f"/{name}".endswith(ending)]
