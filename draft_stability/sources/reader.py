"""What a model may read. All reading for a model goes through `SourceReader`.

`SourceLibrary` already keeps out untracked files, symlinks and all that is outside the project.
This adds which kinds of file are sent unasked, and masks the secrets in them.
"""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import PurePosixPath

from draft_stability.config.rules import Rule
from draft_stability.model.page import Page, Pages
from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.sources.languages import is_program, needs_no_quotes
from draft_stability.sources.library import AUTO, SourceLibrary
from draft_stability.text.secrets import masked
from draft_stability.util.errors import StabilityError
from draft_stability.util.git import git_fields, git_stream

_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.cfg|requirements[\w-]*\.(txt|in)|(package|composer|deno)\.json"
    r"|(Cargo|Project)\.toml|go\.mod|pom\.xml|(pubspec|action|Chart)\.ya?ml|DESCRIPTION"
    r"|.*\.([cf]sproj|cabal)|CMakeLists\.txt|meson\.build|(Docker|Gem|Make|Rake)file"
)
_DOCUMENTS = (".md", ".markdown", ".rst", ".adoc", ".txt")
# Such as `.env.sh` and `secrets.txt`, whatever their ending says.
_HOLDS_SECRETS = re.compile(
    r"(^|/)\.env|(secret|credential|password|token|key)s?(\.txt$|/[^/.]*(\.txt)?$)", re.IGNORECASE
)
# Vendored code, tests, changelogs, translations and generated files.
_NO_IMPLEMENTATION = re.compile(
    r"(^|/)(_?vendor(ed)?|third[_-]?party|node_modules|site-packages|change(log|s)(\.d)?"
    r"|tests|__tests__|testdata|fixtures|cassettes|__snapshots__|locales?)/"
    r"|(^|/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$|[.-]min\.\w+$",
    re.IGNORECASE,
)
_LARGEST_CODE = 1_000_000  # bytes
# What sops, Ansible Vault, age and GnuPG write. Such a file may lie decrypted in the work tree.
_CIPHERTEXT = (
    r"ENC\[AES256_GCM,data:[^,]*,iv:[A-Za-z0-9+/]|^\$ANSIBLE_VAULT;[0-9]"
    r"|^-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE)-----"
)


class AllowedFiles(Mapping[str, str]):
    """Files by their path from the project's root. Each is read and masked when it is looked up."""

    def __init__(
        self, names: Iterable[str], read: Callable[[str], str], library: SourceLibrary
    ) -> None:
        self._names, self._read, self._library = frozenset(names), read, library

    def unmasked(self, name: str) -> str:
        """Give a file as it is, only to pass over it quickly. Nothing of this may be sent."""
        return self._library.text_of(name) or ""

    def __getitem__(self, name: str) -> str:
        if name not in self._names:
            raise KeyError(name)
        return self._read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def __len__(self) -> int:
        return len(self._names)


class SourceReader:
    """Gives the files that a section's `sources` allow, with secrets masked and lines in place."""

    def __init__(self, library: SourceLibrary, pages: Pages, rules: Iterable[Rule]) -> None:
        self._library, self._pages, self._root = library, pages, library.paths.root
        self._config_globs = {glob for rule in rules for glob in rule.keys.get("sources", ())}
        self._withheld: set[str] = set()
        self._text = cache(self._masked_text)
        self._is_code = cache(self._is_program_or_manifest)

    def files(self, page: Page, sources: Iterable[str]) -> AllowedFiles:
        """Give all that `sources` allows for a page. A glob that matches nothing is an error."""
        names: set[str] = set()
        for entry in sources:
            names.update(self.automatic if entry == AUTO else self._named(page, entry))
        return AllowedFiles(names - self._library.own_files(page), self._text, self._library)

    @cached_property
    def automatic(self) -> AllowedFiles:
        """What `auto` allows: the implementation and the manifests."""
        tracked = self._library.names
        docs = [self._library.paths.config_file, *(page.path for page in self._pages.values())]
        names = (
            name
            for name in tracked - self._encrypted - set(map(self._library.paths.name_of, docs))
            if not _NO_IMPLEMENTATION.search(name)
            and not _is_in_test_folder(name, tracked)
            and self._is_code(name)
        )
        return AllowedFiles(names, self._text, self._library)

    def _named(self, page: Page, glob: str) -> list[str]:
        names = list(filter(self._may_be_named, self._library.for_page(page, (glob,)).files))
        if not names and glob not in self._withheld:
            self._withheld.add(glob)
            logging.getLogger("draft_stability").warning(
                "draft-stability: warning: the sources %r are left out. To send a config or data "
                "file, name it in the `sources` of a rule, since a pin cannot. If git holds it "
                "encrypted, give its whole path there.",
                glob,
            )
        return names

    def _may_be_named(self, name: str) -> bool:
        """Say whether a glob may bring a file in. Anyone who edits a page can write one."""
        if name in self._encrypted:
            folder = self._library.paths.config_file.parent
            return any(
                name == self._library.paths.name_of(folder / glob) for glob in self._config_globs
            )
        is_document = name.lower().endswith(_DOCUMENTS) and not _HOLDS_SECRETS.search(name)
        return name in self._asked_for or is_document or self._is_code(name)

    @cached_property
    def _asked_for(self) -> set[str]:
        """The files that the site's config names."""
        names: set[str] = set()
        for glob in self._config_globs - {AUTO}:
            with suppress(StabilityError):  # reported for the sections that have this glob
                names |= self._library.matching(glob)
        return names

    @cached_property
    def _encrypted(self) -> set[str]:
        """The files of which git holds something other than the text that we would read."""
        if not self._library.in_git:
            return set()
        listed = "\0".join(self._library.names)
        fields = git_fields(self._root, "check-attr", "--stdin", "filter", stdin=listed)
        # Any filter counts, since users choose its name.
        filters = zip(fields[::3], fields[2::3], strict=False)
        filtered = {name for name, value in filters if value not in ("unspecified", "unset")}
        search = ("grep", "--cached", "--recurse-submodules", "--no-color", "-lzE", _CIPHERTEXT)
        no_records = f":(exclude,glob)**/{RECORD_FOLDER}/**"
        with git_stream(self._root, *search, "--", no_records, stdin="") as found:
            return filtered | set(os.fsdecode(found.read()).split("\0"))

    def _is_program_or_manifest(self, name: str) -> bool:
        file = PurePosixPath(name)
        is_known = bool(_MANIFEST.fullmatch(file.name)) or is_program(name)
        if _HOLDS_SECRETS.search(name) or (not is_known and "." in file.name):
            return False
        path = self._root / name
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_CODE:
            return False
        return is_known or (self._library.text_of(name) or "").startswith("#!")

    def _masked_text(self, name: str) -> str:
        return masked(self._library.text_of(name) or "", needs_no_quotes(name))


def _is_in_test_folder(name: str, names: frozenset[str]) -> bool:
    """Say whether a file is under `test/`. Inside a package, as `django/test/`, that is code."""
    above, found, _ = f"/{name}".partition("/test/")
    return bool(found) and f"{above}/__init__.py".lstrip("/") not in names
