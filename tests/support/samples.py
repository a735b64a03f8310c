"""The sample data, and made-up sentences in its words."""

import json
import random
import re
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[1] / "data"


def load(path: Path) -> Any:
    """Read a JSON file."""
    return json.loads(path.read_text(encoding="utf-8"))


def sentences(count: int, seed: int = 0) -> list[str]:
    """Make up sentences of ten words each, the same ones for the same seed."""
    pick = random.Random(seed)
    prose = (DATA / "plain.json").read_text(encoding="utf-8")
    words = sorted(set(re.findall(r"(?<= )[a-z]{4,}(?= )", prose)))
    return [f"The {' '.join(pick.choices(words, k=9))}." for _ in range(count)]
