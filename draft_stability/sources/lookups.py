"""Answering a model's look-ups in the code: `SEARCH`, `DEF` and `READ`.

Nothing is indexed. Files are sifted as they are, but all that is shown, and every match that is
told of, comes from their masked text.
"""

import math
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from draft_stability.sources.definitions import Excerpt, definitions_in, lines_of
from draft_stability.sources.reader import AllowedFiles
from draft_stability.sources.units import indent_of
from draft_stability.text.words import clusters

SEARCH_CHARACTERS = 2000
READ_CHARACTERS = 5000
SEARCH_SECONDS = 3
_LONGEST_LINE = 200
_MOST_FILES = 25
_MOST_HITS_IN_FILE = 200
# The engine unrolls counted repeats before its clock starts.
_MOST_REPEATS = 10_000
_OVERVIEW_CHARACTERS = 600
_KEYWORD = r"\b(?:def|class|func|fn|function|type|struct|enum|interface|trait|impl|define)\b"
_CONSTRUCTORS = (".__init__", ".constructor", ".new")
_OPENS_DEFINITION = re.compile(_KEYWORD)
_SECONDARY = re.compile(
    r"(^|/)(\.[^/]+|examples?|samples?|demos?|docs?(_src)?|benchmarks?|integration)/|generated"
)
_PLACE = re.compile(r"(?P<path>.+?)(?:[:#] ?L?(?P<start>\d{1,9})(?: ?[-–:] ?L?(?P<end>\d{1,9}))?)?")


class Lines(NamedTuple):
    """A stretch of one file. Lines count from 1, and `end` is the last one."""

    path: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end > self.start else "")


class Lookups:
    """What one exchange with a model may look at, and what it has been shown."""

    def __init__(self, files: AllowedFiles) -> None:
        self.files = files
        self._shown: dict[str, set[int]] = defaultdict(set)
        self._has_timed_out = False

    def overview(self) -> str:
        """Name the files, or if they are many, the folders that hold most of them."""
        names = sorted(self.files, key=_is_secondary)
        if sum(map(len, names)) <= _OVERVIEW_CHARACTERS:
            return ", ".join(names)
        folders = Counter("/".join(PurePosixPath(name).parts[:-1][:2]) or "." for name in names)
        ranked = sorted(folders, key=lambda name: (_is_secondary(f"{name}/"), -folders[name]))
        named = (f"{folder}/ ({folders[folder]})" for folder in ranked)
        return ", ".join(_fitting(named, _OVERVIEW_CHARACTERS // 2)) + f" of {len(names)} files"

    def answer(self, verb: str, request: str, room: int) -> str:
        """Answer one look-up in about `room` characters at most."""
        try:
            if verb == "READ":
                return self._read(request, min(room, READ_CHARACTERS))
            if verb == "DEF":
                return self._definition(request, min(room, READ_CHARACTERS))
            return self._search(request, min(room, SEARCH_CHARACTERS))
        except TimeoutError:
            self._has_timed_out = True
            return "This pattern takes too long. From now on, patterns are taken as plain text."

    def note_shown(self, lines: Lines) -> None:
        """Let lines be cited that the prompt itself holds."""
        self._shown[lines.path].update(range(lines.start, lines.end + 1))

    def shown_of(self, place: str) -> list[Lines]:
        """Give those parts of a cited place, as in `a.py:3-9`, that were shown."""
        found = _PLACE.fullmatch(place)
        if not found or not found["start"]:
            return []
        path = _only_match(found["path"], self._shown)
        start, end = int(found["start"]), int(found["end"] or found["start"])
        numbers = sorted(number for number in self._shown.get(path, ()) if start <= number <= end)
        return [Lines(path, run[0], run[-1]) for run in clusters(numbers, reach=1)]

    def _read(self, request: str, room: int) -> str:
        found = _PLACE.fullmatch(request)
        path = _only_match(found["path"], self.files) if found else ""
        if not found or path not in self.files:
            below = [name for name in self.files if _is_under(name, request.partition(":")[0])]
            if below:
                return "Files: " + ", ".join(_fitting(below, min(room, SEARCH_CHARACTERS)))
            return "No such file may be read."
        count = len(lines_of(self.files[path].rstrip()))
        start = max(1, int(found["start"] or 1))
        end = min(count, int(found["end"] or (start if found["start"] else count)))
        if start > end:
            return f"{path} has lines 1-{count}."
        return self._listing([(path, range(start, end + 1))], room)

    def _definition(self, request: str, room: int) -> str:
        name = re.sub(r"::|#", ".", request).removesuffix("()")
        word = re.escape(name.rpartition(".")[2])
        defines = rf"{_KEYWORD}.{{0,80}}\b{word}\b|^[\w \t*.]{{0,80}}\b{word}[ \t]*[:=(]"
        units = [
            unit
            for path, _ in islice(self._hits(f"(?-i:{defines})", "", word), _MOST_FILES)
            for unit in definitions_in(path, self.files[path])
        ]
        if not (wanted := _called(name, units)):
            return "No definition was found. Mentions:\n" + self._search(rf"\b{word}\b", room // 3)
        # A class comes as its header, its constructor and the first line of each other member.
        members = [
            unit
            for owner in wanted
            for unit in units
            if unit.path == owner.path and unit.name.startswith(f"{owner.name}.")
        ]
        numbers: dict[str, list[int]] = defaultdict(list)
        for unit in wanted:
            numbers[unit.path] += (number for number, _ in unit.within)
            numbers[unit.path] += range(unit.start, unit.end + 1)
        for unit in members:
            below = enumerate(lines_of(unit.text), unit.start)
            undecorated = (number for number, line in below if line.strip()[:1] != "@")
            is_whole = unit.name.endswith(_CONSTRUCTORS)
            numbers[unit.path] += islice(undecorated, None if is_whole else 1)
        return self._listing(numbers.items(), room)

    def _search(self, request: str, room: int) -> str:
        pattern, found, folder = request.rpartition(" IN ")
        if not found:
            pattern, folder = request, ""
        if folder and not any(_is_under(name, folder) for name in self.files):
            return f"No file under {folder} may be read."
        hits = [] if self._has_timed_out else list(islice(self._hits(pattern, folder), _MOST_FILES))
        hits = hits or list(islice(self._hits(re.escape(pattern), folder), _MOST_FILES))
        if not hits:
            return "No match."
        hits.sort(key=lambda hit: (_is_secondary(hit[0]), -len(hit[1])))
        # As much context as there is room for. Failing that, fewer hits from each file.
        for around, most in ((3, None), (1, None), (0, None), (0, 5), (0, 2)):
            numbers = [(path, self._near(path, found[:most], around)) for path, found in hits]
            if sum(len(line) for path, near in numbers for line in self._rows(path, near)) <= room:
                break
        listing = self._listing(numbers, room)
        unseen = (path for path, found in hits if not self._shown[path].issuperset(found))
        if more := ", ".join(_fitting(unseen, room // 5)):
            listing += f"\nMore matches, not shown, in: {more}"
        return listing

    def _hits(
        self, pattern: str, folder: str, holding: str = ""
    ) -> Iterator[tuple[str, list[int]]]:
        """Give each file that matches with the numbers of its lines. `holding` sifts quickly."""
        compiled = _compiled(pattern)
        sieve = _compiled(holding) if holding else compiled
        left = float(SEARCH_SECONDS)

        def starts(expression: "regex.Pattern[str]", text: str, most: int) -> list[int]:
            nonlocal left
            began = time.thread_time()
            matches = expression.finditer(text, timeout=SEARCH_SECONDS)
            found = [match.start() for match in islice(matches, most)]
            # In CPU time, so that a busy machine gives the same answer.
            if (left := left - (time.thread_time() - began)) < 0:
                raise TimeoutError
            return found

        for path in sorted(self.files, key=_is_secondary):
            if not _is_under(path, folder):
                continue
            unmasked = self.files.unmasked(path)
            if starts(sieve, unmasked, 1) and starts(compiled, unmasked, 1):
                text = self.files[path]
                found = starts(compiled, text, _MOST_HITS_IN_FILE)
                if numbers := sorted({text.count("\n", 0, at) + 1 for at in found}):
                    yield path, numbers

    def _near(self, path: str, hits: Sequence[int], around: int) -> list[int]:
        """Give hits with the lines around them, and the line that opens each one's definition."""
        lines = lines_of(self.files[path])
        numbers = {near for hit in hits for near in range(hit - around // 2, hit + around + 1)}
        for hit in hits if around else ():
            depth = indent_of(lines[hit - 1])
            for number in range(hit - 1, 0, -1):
                line = lines[number - 1]
                if indent_of(line) < depth and _OPENS_DEFINITION.search(line[:_LONGEST_LINE]):
                    numbers.add(number)
                    break
        return [number for number in numbers if 1 <= number <= len(lines)]

    def _rows(self, path: str, numbers: Iterable[int]) -> list[str]:
        """Give lines with their numbers, in order. A blank line gives an empty row."""
        lines = lines_of(self.files[path])
        texts = ((number, lines[number - 1].rstrip()) for number in sorted(set(numbers)))
        return [
            text and f"{number}|{text[:_LONGEST_LINE]}{'…' * (len(text) > _LONGEST_LINE)}"
            for number, text in texts
        ]

    def _listing(self, numbers: Iterable[tuple[str, Iterable[int]]], room: int) -> str:
        """Show lines under their paths, cut between lines, and note that they were shown."""
        listing: list[str] = []
        for path, wanted in numbers:
            in_order = sorted(set(wanted))
            listing.append(path)
            room -= len(path)
            for number, row in zip(in_order, self._rows(path, in_order), strict=True):
                if (room := room - len(row)) < 0:
                    return "\n".join([*listing, f"(cut before {path}:{number})"])
                self._shown[path].add(number)
                listing += [row] if row else []
        return "\n".join(listing)


def _compiled(pattern: str) -> "regex.Pattern[str]":
    """Compile a pattern, or take it as plain text. Docs often change a name's letter case."""
    flags = regex.MULTILINE | regex.IGNORECASE
    repeats = math.prod(int(count) or 1 for count in re.findall(r"\{\s*(\d{1,9})", pattern))
    try:
        return regex.compile(pattern if repeats <= _MOST_REPEATS else re.escape(pattern), flags)
    except (regex.error, RecursionError, ValueError):
        return regex.compile(re.escape(pattern), flags)


def _called(name: str, units: Sequence[Excerpt]) -> list[Excerpt]:
    """Pick the units with the longest ending of a dotted name, in all their parts."""
    parts = name.split(".")
    for skipped in range(len(parts)):
        ending = "." + ".".join(parts[skipped:])
        if found := [unit for unit in units if f".{unit.name.partition(' (')[0]}".endswith(ending)]:
            return found
    return []


def _only_match(path: str, names: Iterable[str]) -> str:
    """Give the file that a path means. A model may drop its first folders."""
    path = path.strip().removeprefix("./")
    ends_so = [name for name in names if f"/{name}".endswith(f"/{path}")]
    return ends_so[0] if len(ends_so) == 1 else path


def _is_under(name: str, folder: str) -> bool:
    folder = folder.strip().removeprefix("./").strip("/")
    return folder in ("", ".") or f"/{folder}/" in f"/{name}/" or PurePosixPath(name).match(folder)


def _is_secondary(name: str) -> bool:
    """Say whether a file is an example, a tool or generated. Those come last."""
    return bool(_SECONDARY.search(name))


def _fitting(texts: Iterable[str], room: int) -> Iterator[str]:
    for text in texts:
        if (room := room - len(text)) < 0:
            yield "…"
            return
        yield text
