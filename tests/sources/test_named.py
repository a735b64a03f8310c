"""Which definitions a section's names mean."""

from pathlib import Path

import pytest

from draft_stability.model.page import Block, Section
from draft_stability.sources.definitions import Definitions, definitions_in, names_in

FILES = {
    "depot/store.py": "LIMIT_MB = 5\nclass Store:\n    def put_all(self): ...\ndef build(): ...\n",
    "depot/cli.py": "def drop_all(): ...\nclass Bin:\n    def drop_all(self): ...\n",
    "depot/wire.go": "package wire\n\nfunc SendAll() int {\n\treturn 1\n}\n",
}


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (Block("See `LIMIT_MB` and `Store`."), ["LIMIT_MB", "Store"]),
        (Block("Call `store.put_all(rows)` or `wire.SendAll`."), ["Store.put_all", "SendAll"]),
        (Block("Call `build()`."), ["build"]),
        (Block("Use `depot.build`."), ["build"]),
        (Block("Set it to `build`, or run `make put_all`. LIMIT_MB is prose."), []),
        (Block("Read `other.LIMIT_MB`."), []),
        (Block("Store.put_all(mine)\nSendAll()", code=True), ["Store.put_all", "SendAll"]),
        (Block("mine.put_all(rows)\nbuild()", code=True), []),
        (Block("drop_all()\ndef SendAll(): ...", code=True), []),
        (Block("See `LIMIT_MB`.", path=Path("depot/store.py")), []),
    ],
)
def test_only_a_clear_name_counts(block, expected):
    known = Definitions(unit for file in FILES.items() for unit in definitions_in(*file))
    section = Section("Use", 1, "use", Path("guide.md"), 1, (block,), page="guide.md", id="use")
    assert [unit.name for name in names_in(section) for unit in known.meant_by(name)] == expected
