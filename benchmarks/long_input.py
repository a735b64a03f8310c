"""How time and memory grow on hostile input: each shape at two sizes, as a ratio from one run.

Arguments pick rows by part of their name: `python -m benchmarks.long_input patterns twin`.
"""

import ast
import json
import random
import re
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.support.drafts import UNSETTLED
from tests.support.history import Story
from tests.support.pages import comment_record, page_of
from tests.support.samples import sentences
from tests.support.sites import run_cli

GROWTH = 4
"""The larger input is this many times the smaller: linear work gives 4, and quadratic 16."""
TOO_STEEP = 8
ROOT = Path(__file__).parents[1]
PACKAGES = ("draft_stability", "mkdocs_stability", "sphinx_stability")
# The length of the shorter line that a pattern is timed on.
LINE = 8000
# Below this, in seconds, a ratio is noise.
NOTICEABLE = 0.01
# About how many characters one of `sentences` has.
SENTENCE_LENGTH = 70

regex_parser = import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
regex_compiler = import_module("re._compiler" if sys.version_info >= (3, 11) else "sre_compile")
_SEARCHES = ("search", "findall", "finditer", "sub", "split")
_CHARACTERS = " \na1A-.`<_é[\t"


def patterns() -> Iterator[tuple[str, re.Pattern[str], bool]]:
    """Yield each regular expression in the product, after its place in the code.

    The flag says whether the code searches with it, and does not only match at the start.
    """
    paths = [path for name in PACKAGES for path in sorted((ROOT / name).rglob("*.py"))]
    for path in (path for path in paths if path.stem != "__main__"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        source, names = path.read_text(encoding="utf-8"), vars(import_module(name))
        for key, value in names.items():
            if isinstance(value, re.Pattern) and f"\n{key} = " in source:
                uses = set(re.findall(rf"\b{key}\.(\w+)\(", source))
                yield f"{name}.{key}", value, not uses <= {"match", "fullmatch"}
        for node in ast.walk(ast.parse(source)):
            called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
            if called in (f"re.{use}" for use in (*_SEARCHES, "match", "fullmatch")):
                try:
                    text = eval(ast.unparse(node.args[0]), dict(names))
                except NameError:  # made from an argument
                    continue
                if isinstance(text, bytes):  # the hostile lines are text
                    text = text.decode()
                yield f"{name}:{node.lineno}", re.compile(text), not called.endswith("match")
    words = import_module("draft_stability.text.words")
    yield "words in any script", words._word_pattern(*words._ANY_SCRIPT), True


def _example(tree: Any, before: str, loops: set[tuple[str, str]]) -> str:
    """Make text that fits a parsed pattern.

    `loops` collects each part that can repeat, with the text that leads up to it.
    """
    text = ""
    for item in tree:
        kind, value = item[0].name, item[1]
        if kind == "BRANCH":
            # Every alternative is walked for its loops, though only the first gives text.
            examples = [_example(way, before + text, loops) for way in value[1]]
            text += examples[0]
        elif kind == "SUBPATTERN":
            text += _example(value[-1], before + text, loops)
        elif kind.startswith("ASSERT"):
            _example(value[1], before + text, loops)
        elif kind.endswith("REPEAT"):
            least, most, repeated = value
            unit = _example(repeated, before + text, loops)
            if most > 1:
                loops.add((before + text, unit))
            text += unit * least
        elif kind == "LITERAL":
            text += chr(value)
        elif kind in ("IN", "ANY", "NOT_LITERAL"):
            fits = regex_compiler.compile(regex_parser.SubPattern(tree.state, [item])).match
            listed = [chr(v) for k, v in value if k.name == "LITERAL"] if kind == "IN" else []
            text += next(filter(fits, [*_CHARACTERS, *listed]), "語")
    return text


def hostile_lines(pattern: re.Pattern[str]) -> set[tuple[str, str]]:
    """Propose lines that may make a pattern backtrack, each as an opening and a piece to repeat."""
    loops: set[tuple[str, str]] = set()
    whole = _example(regex_parser.parse(pattern.pattern, pattern.flags), "", loops)
    shapes = {("", whole), *(("", unit) for unit in _CHARACTERS)}
    for opening, unit in loops:
        shapes |= {(opening, unit), ("", opening), ("", opening + unit), ("", f"{opening}a ")}
        shapes |= {(opening, other) for other in " a1"}
    return {(opening, unit) for opening, unit in shapes if unit}


def time_patterns() -> None:
    """Time each pattern on its slowest lines, and print those that grow too steeply."""
    count = lines = 0
    steep = []
    for name, pattern, searches in patterns():
        if isinstance(pattern.pattern, bytes):  # these read no page
            continue
        if searches:
            use = pattern.findall
        elif "_ROW" in name:
            use = pattern.fullmatch
        else:
            use = pattern.match

        def seconds(opening: str, unit: str, size: int, repeats: int, use: Any = use) -> float:
            line = f"{opening}{unit * (size // len(unit))}\0"
            return min(
                timeit.repeat(lambda: use(line), timer=time.process_time, number=1, repeat=repeats)
            )

        shapes = hostile_lines(pattern)
        count, lines = count + 1, lines + len(shapes)
        slowest = sorted(shapes, key=lambda shape: -seconds(*shape, LINE // GROWTH, 1))[:3]
        for shape in slowest:
            short, long = (seconds(*shape, size, 3) for size in (LINE, LINE * GROWTH))
            if long > NOTICEABLE and long / short > TOO_STEEP:
                steep.append(f"  {name}: {long / short:.1f} times on {shape}")
                break
    print(f"{count} patterns on {lines} shapes of line: {len(steep)} grow over {TOO_STEEP} times")
    for row in steep:
        print(row)


def _headings(count: int, name: str = "Part") -> str:
    return page_of(*((f"{name} {n}", text) for n, text in enumerate(sentences(count))))


# Each shape writes an input of some size into a project, and gives the command to run on it.


def headings(story: Story, size: int) -> list[str]:
    story.person(_headings(size))
    return ["check"]


def twin_headings(story: Story, size: int) -> list[str]:
    story.person(page_of(*(("Twin", text) for text in sentences(size))))
    story.agent(page_of(*(("Twin", text) for text in sentences(size, 1))))
    return ["check"]


def pinned_headings(story: Story, size: int) -> list[str]:
    story.person(
        page_of(*((f"Part {n}", "<!-- stability: {owner: human} -->") for n in range(size)))
    )
    return ["check"]


def imported_headings(story: Story, size: int) -> list[str]:
    story.person(_headings(size))
    fixture = {"sections": {f"Part {n}": UNSETTLED for n in range(size)}}
    story.project.write("fixture.json", json.dumps(fixture))
    return ["import", "fixture.json", "--page", "docs/terms.md", "--scorer", "shingle"]


def renamed_headings(story: Story, size: int) -> list[str]:
    entries = {f"part-{n}": {"title": f"Part {n}", "verdict": "HUMAN"} for n in range(size)}
    record = {"format": 1, "sections": entries, "outline": ["guide", *entries]}
    story.project.write("docs/.stability/terms.md.yml", json.dumps(record))
    story.person(_headings(size, "Step"))
    return ["check"]


def renamed_twins(story: Story, size: int) -> list[str]:
    """Sections with one heading and one text, whose ids all change with their parent's heading."""
    story.person(page_of(*[("Twin", UNSETTLED[0])] * 2))
    story.project.measured("terms", {"guide/twin": UNSETTLED})
    entry = story.project.entries("terms")["guide/twin"]
    entry = {key: entry[key] for key in ("title", "verdict", "fingerprint")}
    entries = {f"guide/twin~{n + 2}": entry for n in range(size)}
    record = {"format": 1, "sections": entries, "outline": ["guide", *entries]}
    story.project.write("docs/.stability/terms.md.yml", json.dumps(record))
    story.person(page_of(*[("Twin", UNSETTLED[0])] * size, title="Manual"))
    return ["check"]


def comment_rows(story: Story, size: int) -> list[str]:
    rows = (f"part {n}: stability=0.61 verdict=HUMAN" for n in range(size))
    story.person(_headings(size) + "\n" + comment_record(*rows))
    return ["check"]


def rewritten_sentences(story: Story, size: int) -> list[str]:
    story.person("\n\n".join(sentences(size)))
    story.agent("\n\n".join(sentences(size, 1)))
    return ["check"]


def edited_sentences(story: Story, size: int) -> list[str]:
    """One paragraph, in which an agent changes every sentence and a person then every other."""
    steps = [(story.person, "3", "3"), (story.agent, "5", "5"), (story.person, "3", "5 or so")]
    for commit, even, odd in steps:
        lines = (
            f"{sentence[:-1]} {odd if n % 2 else even} times."
            for n, sentence in enumerate(sentences(size))
        )
        commit("\n".join(lines))
    return ["check"]


def long_line(story: Story, size: int) -> list[str]:
    """One sentence, in which an agent changes every tenth word."""
    line = " ".join(sentences(size // SENTENCE_LENGTH)).replace(".", "")
    story.person(line)
    story.agent(line.replace("The", "Every"))
    return ["check"]


def stacked_accents(story: Story, size: int) -> list[str]:
    story.agent("A" + "\u0301\u0323" * (size // 2))
    return ["check"]


def pasted_draft(story: Story, size: int) -> list[str]:
    text = " ".join(sentences(size // SENTENCE_LENGTH))
    story.person("Ours.")
    story.project.measured("terms", {"Terms": [f"{text} {n}." for n in "abc"]})
    story.person(text)
    return ["check"]


def conflicting_numbers(story: Story, size: int) -> list[str]:
    pick = random.Random(0)
    lines = (
        " ".join(f"wait {pick.randrange(999)} s," for _ in range(size // 11)) for _ in "abcdef"
    )
    fixture = {"sections": {"Waits": [line[: size - 1] + "." for line in lines]}}
    story.project.write("fixture.json", json.dumps(fixture))
    return ["score", "--fixture", "fixture.json"]


def repeated_pieces(story: Story, size: int) -> list[str]:
    """Drafts and sources that are one line of one piece, a section for each piece."""
    pieces = ["a", "1", "1,", " ", "`", "open ", "docs say but ", "5 s "]
    lines = {f"Part {n}": piece * (size // len(piece)) for n, piece in enumerate(pieces)}
    fixture = {
        "sections": {name: [f"It waits {line}x.", *UNSETTLED] for name, line in lines.items()},
        "sources": {name: {"file": line} for name, line in lines.items()},
    }
    story.project.write("fixture.json", json.dumps(fixture))
    return ["score", "--fixture", "fixture.json"]


def long_judge_replies(story: Story, size: int) -> list[str]:
    """A check for each piece, which the judge repeats before it gives a score."""
    pieces = [" ", "\n", "1", "1. ", "score ", "(", "<a", "1 (", "not a ", "4/5 ", "\u0301\u0316"]
    judge = (
        "import re\n"
        "def reply(prompt):\n"
        f"    piece = {pieces!r}[int(re.search(r'rule (\\d+)', prompt)[1]) - 100]\n"
        f"    return piece * ({size} // len(piece)) + '.\\nScore: 4'\n"
    )
    story.project.write("long_judge.py", judge)
    checks = [f"States rule {100 + n}." for n in range(len(pieces))]
    story.project.configure(
        judge={"callable": "long_judge:reply"}, rules=[{"match": "terms.md", "checks": checks}]
    )
    story.person("Ours.")
    return ["judge"]


Shape = Callable[[Story, int], list[str]]
# Each shape with its larger size: a count of headings, rows or sentences, or else of characters.
SHAPES: dict[Shape, int] = {
    headings: 5000,
    twin_headings: 5000,
    pinned_headings: 5000,
    imported_headings: 5000,
    renamed_headings: 5000,
    renamed_twins: 5000,
    comment_rows: 5000,
    rewritten_sentences: 5000,
    edited_sentences: 5000,
    long_line: 500_000,
    stacked_accents: 500_000,
    pasted_draft: 90_000,
    conflicting_numbers: 100_000,
    repeated_pieces: 90_000,
    long_judge_replies: 90_000,
}


def _seconds(root: Path, words: list[str]) -> float:
    start = time.process_time()
    result = run_cli(*words, cwd=root)
    assert result.code < 2, result.output
    return time.process_time() - start


def _peak_mib(root: Path, words: list[str]) -> float:
    """Give the peak of Python's own allocations during a command.

    Resident size would hide whatever fits in memory that was freed earlier.
    """
    tracemalloc.start()
    _seconds(root, words)
    return tracemalloc.get_traced_memory()[1] / 2**20


def cost(measure: Callable[[Path, list[str]], float], shape: Shape, size: int) -> float:
    """Measure a shape's command in a process of its own, so that no cache carries over."""
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("fork")) as pool:
        story = Story(Path(folder))
        return pool.submit(measure, story.root, shape(story, size)).result()


def load_lazy_imports() -> None:
    """Run two small commands, to import what the product loads on first use.

    Those imports would add the same to both sizes, and flatter the ratio.
    """
    for shape in (pasted_draft, long_judge_replies):
        with TemporaryDirectory() as folder:
            story = Story(Path(folder))
            _seconds(story.root, shape(story, 700))
    del sys.modules["long_judge"]


def main() -> None:
    def wanted(name: str) -> bool:
        return not sys.argv[1:] or any(word in name for word in sys.argv[1:])

    if wanted("patterns"):
        time_patterns()
    load_lazy_imports()
    print(f"Cold commands, and how many times what they take on 1/{GROWTH} of the input:")
    for shape, size in SHAPES.items():
        if wanted(shape.__name__):
            sizes = size // GROWTH, size
            short, long = (cost(_seconds, shape, each) for each in sizes)
            small, large = (cost(_peak_mib, shape, each) for each in sizes)
            print(
                f"  {shape.__name__:20} {size:7,}: {long:5.1f} s, {long / short:4.1f} times;"
                f" {large:4.0f} MiB, {large / small:4.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main()
