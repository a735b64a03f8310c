"""The commits that agents had a hand in: by signature, by git-ai's notes, or once squashed.

`config/agents.json` gives each agent's patterns. `identities` are sought in `Name <address>`,
`tools` are names that a trailer may give with no address, and `lines` start a line of the message.

A note may hold a transcript. Nothing but a tool's name is taken from it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import translate
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from draft_stability.config.history import known_agents
from draft_stability.config.options import Options
from draft_stability.history.commits import Commit, list_commits, read_blobs
from draft_stability.util.git import NOTES_REF, git

_LONGEST_LINE = 300
# Reviewing, reporting and testing are not writing.
_CREDIT = re.compile(
    r"(?:(?:co|ai)-?)?(?:authored|assisted|developed|generated|written|created|made|helped"
    r"|signed-off)(?:[- ](?:by|with) *:| (?:by|with) ) *(?P<who>.+)",
    re.IGNORECASE,
)
# `git merge --squash` keeps the author of each commit that it gathers.
_SQUASHED_AUTHOR = re.compile(r"author: +(?P<who>.+)", re.IGNORECASE)
# A squash indents the messages that it gathers, or makes a list of them. Tools add an emoji.
_LEAD = re.compile(r"(?::\w{1,20}:|[^\w\[<]){0,40}")
_ENDS_MID_SENTENCE = re.compile(r"[^:]*[a-z,]")
_GOES_ON = re.compile(r"(?:>|[a-z]\.) +[^\W\d]{2}")
_MAKERS = r"(?:(?:anthropic|openai|github|google) )?"
# Words that may follow a tool's name, as in "Claude Code".
_EDITIONS = r"code|cli|agent|ai|ide|opus|sonnet|haiku|fable|pro|flash|codex|vibe|autofix|via|in"
_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_LONGEST_TOOL_NAME = 40
_NAME_LENGTH = 12
# How many of the base branch's own commits show how the project merges today.
_RECENT_COMMITS = 30


class Agents:
    """The patterns that recognise coding agents in a commit's author and message."""

    def __init__(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        kept = [patterns for name, patterns in known_agents().items() if name not in remove]
        identities, tools, lines = (
            [pattern for patterns in kept for pattern in patterns.get(kind, ())]
            for kind in ("identities", "tools", "lines")
        )
        self._identity = _any_of(identities)
        # What follows the name tells the tool "Claude Opus" from a person with a surname.
        self._tool = _any_of(
            tools, rf"\[?{_MAKERS}(?:{{}})(?: *(?:$|[-:(/,.\]\d])| (?:{_EDITIONS})\b)"
        )
        # No person has a version number, so this holds at any address.
        self._model = _any_of(tools, rf"{_MAKERS}(?:{{}})(?: (?:{_EDITIONS}))?[ -]v?\d[^<]*<")
        self._line = _any_of(lines)
        # Only `*` is special, since bots have brackets in their names.
        self._added = _any_of(translate(re.sub(r"[\[?]", r"[\g<0>]", glob)) for glob in add)

    def signature(self, author: str, message: str) -> str | None:
        """Return the author or first message line that names an agent, or None if none does."""
        if self.is_agent(author):
            return f"author {author}"
        subject, _, body = message.partition("\n")
        for above, written in [("", subject), *pairwise(["", *body.split("\n")])]:
            line = _without_lead(written[:_LONGEST_LINE])
            # A tool starts its own line. Prose about one may be wrapped anywhere.
            is_prose = line[:1].islower() and ":" not in line.partition(" ")[0]
            if is_prose and _ENDS_MID_SENTENCE.fullmatch(above.strip()[-_LONGEST_LINE:]):
                continue
            if line and self._signs(line):
                return line
        return None

    def is_agent(self, identity: str) -> bool:
        """Tell whether a `Name <address>` identity belongs to an agent."""
        name, _, address = identity.partition("<")
        forms = (identity, name.strip(), address.rstrip(">"))
        known = self._identity.search(identity) or self._model.match(identity)
        return bool(known) or any(map(self._added.match, forms))

    def _signs(self, line: str) -> bool:
        """Say whether a line of a commit message credits an agent."""
        if self._line.match(line) or self._added.match(line):
            return True
        credit = _CREDIT.match(line) or _SQUASHED_AUTHOR.match(line)
        if not credit:
            return False
        who = _without_lead(credit["who"])
        # More words after an address or a full stop make it a remark about a signature.
        if _GOES_ON.search(who):
            return False
        if "@" in who:
            name, _, address = who.rpartition(" ")
            return self.is_agent(who if "<" in who else f"{name} <{address}>")
        return bool(self._tool.match(who) or self._added.match(who))


class LineAuthors(NamedTuple):
    """The lines of each file that a note gives to an agent, and to a person."""

    agent_lines: Mapping[str, list[range]]
    person_lines: Mapping[str, list[range]]
    tools: tuple[str, ...]


@dataclass(frozen=True)
class AgentCommit:
    """A commit that an agent signed, or whose git-ai note names one."""

    name: str
    """The start of its hash."""
    signature: str
    note: LineAuthors | None
    certain: bool
    """False for a person's squash, which cannot say which of its words were the agent's."""

    @property
    def agent(self) -> str:
        """What names the agent: the tools in its note, or else its signature."""
        return ", ".join(self.note.tools) if self.note and self.note.tools else self.signature

    @property
    def credit(self) -> str:
        """How it names the agent, to follow the commit's name."""
        is_noted = self.note and self.note.tools
        return f"whose git-ai note names {self.agent}" if is_noted else f"signed '{self.agent}'"

    @property
    def description(self) -> str:
        """What messages call it."""
        return f"{'commit' if self.certain else 'the squash commit'} {self.name}, {self.credit}"

    @property
    def is_whole(self) -> bool:
        """Whether all that it changed counts as the agent's."""
        return bool(self.signature) and not (self.note and any(self.note.person_lines.values()))

    def wrote(self, path: str, line: int) -> bool:
        """Say whether a changed line is the agent's. If no note tells, the signature does."""
        if self.note is None:
            return True
        if self.signature:
            return not any(line in span for span in self.note.person_lines.get(path, ()))
        return any(line in span for span in self.note.agent_lines.get(path, ()))


def agent_commits(
    repository: Path, commits: Sequence[Commit], options: Options, has_notes: bool = True
) -> dict[str, AgentCommit]:
    """Pick out the agents' commits, by hash, less those that the options ignore."""
    agents = Agents(options.agents.add, options.agents.remove)
    notes = _read_notes(repository, {commit.id for commit in commits}) if has_notes else {}
    ignored = tuple(item.commit for item in options.ignore_commits)
    found = {}
    for commit in commits:
        signature, note = agents.signature(commit.author, commit.message), notes.get(commit.id)
        noted = bool(note and note.tools)
        if not (signature or noted) or commit.id.startswith(ignored):
            continue
        certain = agents.is_agent(commit.author) or not commit.is_squash
        if noted and not certain:
            # In a squash, only the lines that a note gives to an agent are certain.
            signature, certain = None, True
        found[commit.id] = AgentCommit(commit.id[:_NAME_LENGTH], signature or "", note, certain)
    return found


class Squash(NamedTuple):
    """A squash that has yet to be made, and that will credit an agent."""

    repository: Path
    commit: Commit
    """It has the hash of HEAD, whose files it holds, and the base as its only parent."""
    agent: AgentCommit
    """Its name is no hash, as no baseline can know the one that it will get."""
    signed: AgentCommit
    """The branch's first signed commit, whose signature it will carry."""


def coming_squash(repository: Path, base: str, options: Options) -> Squash | None:
    """Foresee the squash of the commits since `base`. None if none will credit an agent."""
    branch = list_commits(repository, f"{base}..HEAD") if options.git else []
    # A squash keeps its commits' signatures, but neither their notes nor their hashes.
    unignored = replace(options, ignore_commits=())
    signed = agent_commits(repository, branch, unignored, has_notes=False)
    if not signed or _has_landed(branch) or not _project_squashes(repository, base):
        return None
    # Forges make whoever opened the pull request the squash's author.
    author = branch[0].author
    certain = Agents(options.agents.add, options.agents.remove).is_agent(author)
    first = next(iter(signed.values()))
    agent = replace(first, name="to come", certain=certain)
    return Squash(repository, Commit(branch[-1].id, (base,), author, ""), agent, first)


def _any_of(patterns: Iterable[str], template: str = "{}") -> re.Pattern[str]:
    """Compile the patterns as alternatives, at the template's `{}`. With none, nothing matches."""
    return re.compile(template.replace("{}", "|".join(patterns) or "(?!)"), re.IGNORECASE)


def _without_lead(text: str) -> str:
    return _LEAD.sub("", text, count=1).rstrip()


def _read_notes(repository: Path, commits: Container[str]) -> dict[str, LineAuthors]:
    """Read the git-ai notes of the given commits, by commit, skipping other formats."""
    listing = git(repository, "notes", f"--ref={NOTES_REF}", "list").decode().split()
    blob_of = {c: blob for blob, c in zip(listing[::2], listing[1::2], strict=True) if c in commits}
    notes = map(_parse, read_blobs(repository, list(blob_of.values())))
    return {commit: note for commit, note in zip(blob_of, notes, strict=True) if note}


def _parse(text: str) -> LineAuthors | None:
    """Read a note, or give None if it is not in version 3 of git-ai's format.

    Each file's path is followed by indented lines, of a key and its ranges of lines. After `---`,
    JSON says which tool each key stands for. A key that starts with `h_` is a person's.
    """
    attestations, _, metadata = f"\n{text}".partition("\n---\n")
    try:
        data = json.loads(metadata)
    except (ValueError, RecursionError):
        return None
    if not str(_at(data, "schema_version")).startswith("authorship/3."):
        return None
    agent: dict[str, list[range]] = defaultdict(list)
    person: dict[str, list[range]] = defaultdict(list)
    tools = set()
    path = ""
    for line in attestations.split("\n"):
        if not line.startswith("  "):
            path = line.strip().strip('"')
            continue
        key, _, ranges = line.strip().partition(" ")
        spans = [range(int(low), int(high or low) + 1) for low, high in _RANGE.findall(ranges)]
        session = key.partition("::")[0]
        table = "sessions" if key.startswith("s_") else "prompts"
        if identity := _at(data, table, session, "agent_id"):
            agent[path] += spans
            tools.add(str(_at(identity, "tool") or "an agent")[:_LONGEST_TOOL_NAME])
        elif key.startswith("h_"):
            person[path] += spans
    return LineAuthors(agent, person, tuple(sorted(tools)))


def _at(data: Any, *keys: str) -> Any:
    """Look up nested keys in JSON of any shape, or give None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _project_squashes(repository: Path, base: str) -> bool:
    """Say whether pull requests have lately come as squashes at least as often as by merges."""
    recent = list_commits(repository, base, ("--first-parent", f"--max-count={_RECENT_COMMITS}"))
    merges = sum(len(commit.parents) > 1 for commit in recent)
    squashes = sum(commit.is_squash and len(commit.parents) < 2 for commit in recent)
    return squashes >= max(merges, 1)


def _has_landed(commits: list[Commit]) -> bool:
    """Say whether a range is mostly squashes, as one from a release to the main branch is."""
    return 2 * sum(commit.is_squash for commit in commits) > len(commits)
