"""Words that an agent's commit only copied from people's other files, such as help strings.

Those files may be in any language, so they are not parsed: the words either stood there or not.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from draft_stability.evidence.git.marking import Written
from draft_stability.evidence.git.pairing import BY_AGENT
from draft_stability.evidence.git.untraced import rough_words
from draft_stability.history.agents import AgentCommit
from draft_stability.history.commits import Commit, changed_files, read_blobs
from draft_stability.model.paths import RECORD_FOLDER
from draft_stability.text.terms import Terms
from draft_stability.text.words import grams

NOT_OURS = (f":(exclude,glob)**/{RECORD_FOLDER}/**", ":(exclude,icase)*.record.md")
"""For git, to leave out our records. They hold models' words, whoever commits them."""
_Words = tuple[bytes, ...]

_RUN = BY_AGENT.run
# A larger file is data, and so are these.
_MAX_CHARACTERS = 500_000
_MEDIA = ("png", "jpg", "jpeg", "gif", "webp", "svg", "pdf", "mp4", "zip", "gz", "lock", "min.js")
# Where a sentence or a string ends.
_END = re.compile(r"[\"'.!?#。](?<!\w.(?=\w))|[\"。]")


def copied_words(
    written: Collection[Written],
    repository: Path,
    commits: Sequence[Commit],
    agents: Mapping[str, AgentCommit],
    replayed: Sequence[str],
) -> set[Written]:
    """Pick out the words that people had first, in files other than those that were `replayed`."""
    sentences = {_words_in(terms) for terms in {word.sentence for word in written}}
    runs = {run for words in sentences for run in grams(words, _RUN)}
    # A generated list or table puts a name before each string.
    endings = {words[start:] for words in sentences for start in range(len(words) - 1)}
    steps = _steps(commits, agents)
    first_ending: dict[_Words, int] = {}
    first_run: dict[_Words, int] = {}
    for step, text in _new_text(repository, steps, replayed) if written else ():
        for run in runs.intersection(grams(_words(text), _RUN)):
            first_run.setdefault(run, step)
        for words in endings.intersection(map(_words, _END.split(text))):
            first_ending.setdefault(words, step)
    step_of = {agents[commit].name: step for step, commit in enumerate(steps) if commit in agents}

    @cache
    def peoples(commit: str, sentence: Terms) -> tuple[set[int], set[int]]:
        """Give the positions of the words that people had first: in runs, and as a whole string."""

        def is_peoples(step: int | None) -> bool:
            return step is not None and step < step_of[commit] and steps[step] not in agents

        words = _words_in(sentence)
        starts = (at for at, run in enumerate(grams(words, _RUN)) if is_peoples(first_run.get(run)))
        strings = (at for at in range(len(words)) if is_peoples(first_ending.get(words[at:])))
        in_runs = {at for start in starts for at in range(start, start + _RUN)}
        return in_runs, set(range(min(strings, default=len(words)), len(words)))

    def is_copied(word: Written) -> bool:
        in_runs, in_string = peoples(word.commit, word.sentence)
        at = len(_words_in(word.sentence[: word.at]))
        if word.is_edit:  # a changed word and a few of its neighbours may be anywhere by chance
            return at in in_string and len(in_string) >= _RUN
        return at in in_string or at in in_runs

    return set(filter(is_copied, written))


def _steps(commits: Sequence[Commit], agents: Mapping[str, AgentCommit]) -> list[str]:
    """List the agents' commits and their parents. What people did between those is one step."""
    parents = {parent for commit in commits if commit.id in agents for parent in commit.parents}
    return [commit.id for commit in commits if commit.id in agents or commit.id in parents]


def _new_text(
    repository: Path, steps: Sequence[str], replayed: Sequence[str]
) -> Iterator[tuple[int, str]]:
    """Give the paragraphs that each step brings to each file, with the number of the step."""
    chain = [Commit(at, tuple(steps[max(0, n - 1) : n]), "", "") for n, at in enumerate(steps)]
    left_out = [f":!{pattern}" for pattern in (*replayed, *(f"*.{end}" for end in _MEDIA))]
    changes = changed_files(repository, chain, [*left_out, *NOT_OURS])
    first: dict[str, int] = {}
    for step, commit in enumerate(steps):
        for _, blob in changes.get(commit, ()):
            if blob:
                first.setdefault(blob.id, step)
    seen: set[int] = set()
    for step, text in zip(first.values(), read_blobs(repository, list(first)), strict=True):
        if len(text) <= _MAX_CHARACTERS and "\0" not in text:
            fresh = {key: part for part in text.split("\n\n") if (key := hash(part)) not in seen}
            seen.update(fresh)
            yield step, '"'.join(fresh.values()).replace("\\n", " ")


def _words(text: str) -> _Words:
    return tuple(rough_words(text, dropped=b"_"))


def _words_in(terms: Terms) -> _Words:
    return _words(" ".join(terms))
