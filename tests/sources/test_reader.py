"""Which files a model may read, and that no secret in them is sent, stored or printed."""

import pytest

from draft_stability.config.rules import Rule
from draft_stability.model.page import Page
from draft_stability.model.paths import Paths
from draft_stability.sources.library import SourceLibrary
from draft_stability.sources.reader import SourceReader
from tests.support.history import commit
from tests.support.measuring import measuring

CODE = ["a.py", "web/a.ts", "a.go", "a.rs", "bin/run", "pyproject.toml", "web/package.json"]
DATA = [
    *("config/db.yml", "a.JSON", "a.toml", "a.ini", "a.xml", "a.properties", "a.csv", "dump.sql"),
    *("a.pem", "main.tf", "a.yml.j2", "prod.env", ".env", ".env.sh", ".npmrc", "secrets.txt"),
]
NO_IMPLEMENTATION = [
    "README.md",
    "CHANGELOG.md",
    "vendor/a.py",
    "a.min.js",
    "tests/a.py",
    "a_test.go",
]
ENCRYPTED = ["vault/keys.py", "sealed.py"]
SOPS = "A = 'ENC[AES256_GCM," + "data:abc=,iv:abc=,tag:abc=,type:str]'\n"


@pytest.fixture
def allowed(mkdocs_project):
    project = mkdocs_project
    for name in (*CODE, *DATA, *ENCRYPTED, *NO_IMPLEMENTATION, "notes.txt"):
        project.write(name, SOPS if name == "sealed.py" else "#!/bin/sh\nLIMIT = 5\n")
    project.write(".gitattributes", "vault/** filter=ours\n")
    (project.root / "link.py").symlink_to("untracked.py")
    commit(project.root)
    project.write("sealed.py", "A = 'decrypted in place'\n")
    project.write("untracked.py", "LIMIT = 5\n")
    root = project.root

    def files(*sources, in_config=()):
        library = SourceLibrary(Paths(root / "mkdocs.yml", root / "docs"))
        reader = SourceReader(library, {}, [Rule("**", {"sources": in_config})])
        return reader.files(Page("guide.md", root / "docs/guide.md", ()), sources)

    return files


def test_auto_allows_only_program_source_and_manifests(allowed):
    files = allowed("auto")
    assert list(files) == sorted(CODE)
    assert files.get("config/db.yml") is files.get("../a.py") is None


def test_a_pin_cannot_name_settings_data_or_what_is_encrypted(allowed, caplog):
    assert {*CODE, "notes.txt"} <= set(allowed("**"))
    assert set(allowed("**")).isdisjoint([*DATA, *ENCRYPTED])
    for name in (*DATA, *ENCRYPTED):
        assert not allowed(name)
        assert f"'{name}' are left out" in caplog.text


def test_the_config_can_name_them(allowed):
    assert list(allowed("config/*", in_config=["config/**"])) == ["config/db.yml"]
    assert set(allowed("**", in_config=["**"])).isdisjoint(ENCRYPTED)
    assert list(allowed("vault/*", in_config=["vault/keys.py"])) == ["vault/keys.py"]


DATABASE = 'connect("postgres://depot:FAKE-pw-1@db.invalid:6543/depot")\n'
PAGE = '# Database\n\nWe `connect` to port 5432.\n\n```\npassword = "FAKE-pw-2"\n```\n'


@pytest.mark.parametrize("sources", ["auto", "src/*"])
@pytest.mark.parametrize("name", ["src/db.py", "src/db.js"])
def test_a_secret_is_neither_sent_nor_stored_nor_printed(mkdocs_project, server, name, sources):
    site = mkdocs_project
    site.write(name, DATABASE)
    site.page("guide", PAGE)
    rule = {"match": "guide.md", "sources": sources, "checks": ["It names the port."]}
    site.configure(backend=server.backend(), samples=3, rules=[rule])
    commit(site.root)
    # Even a model that knows the secret cannot get it stored.
    facts = {"We `connect` to port 5432.": ("db.invalid", f"We call {DATABASE.strip()}.")}
    server.respond = measuring(f"The client connects to the database with {DATABASE}", facts)
    commands = [["measure"], ["verify"], ["judge"], ["sources", "docs/guide.md#database", "--show"]]
    printed = "".join(site.cli(*command).output for command in commands)
    assert "db.invalid:6543" in server.prompts[1]
    folders = (site.root / "docs/.stability", site.root / ".stability-cache")
    stored = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert "FAKE-pw" not in printed + str(server.prompts)
    assert [path for path in stored if b"FAKE-pw-1" in path.read_bytes()] == []
    assert site.notices() == ["check-outdated", "contradicted"]
