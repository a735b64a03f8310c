"""An exchange with a model: rounds of look-ups, and then a result whose quotes and lines are real.

Each prompt holds the whole exchange so far, so a backend needs no memory.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from draft_stability.llm.client import Call, Client
from draft_stability.llm.replies import BackendError, Reply, fenced
from draft_stability.llm.spending import estimate_tokens
from draft_stability.sources.lookups import Lines, Lookups
from draft_stability.verify.prompts import Lookup, Sorted, parse_reply

MAX_ROUNDS = 4
MAX_LOOKUPS_IN_ROUND = 12
ROUND_CHARACTERS = 12_000
_LONGEST_REQUEST = 500
# Exchanges end in batches, so that a cap or an interruption leaves finished ones behind.
_BATCH = 16
# For estimates, from the benchmark: the rounds of look-ups, and the tokens of code in each.
_TYPICAL_ROUNDS = 1.5
_TYPICAL_CODE_TOKENS = 900
_TYPICAL_LOOKUP_TOKENS = 30
_NOT_IN_FORM = (
    "the model did not keep to the form: its reply was neither look-ups, statements nor NONE. "
    "Try a stronger model."
)
_NOTHING_COUNTS = (
    "no statement in the model's reply was both on the page and backed by lines that it was "
    "shown. Try a stronger model."
)


class Counted(NamedTuple):
    """A statement of a result that is really there, with those of its lines that were shown."""

    label: str
    text: str
    lines: tuple[Lines, ...]
    fix: str


class Conclusion(NamedTuple):
    """What an exchange came to."""

    statements: list[Counted]
    dropped: int
    """How many more the model gave that did not count."""


@dataclass(eq=False)
class Exchange:
    """One task for a model, and all that has been said about it."""

    task: str
    lookups: Lookups
    labels: Mapping[str, bool]
    """The labels of a result, each with whether it needs a citation."""
    is_there: Callable[[str], object]
    """Says whether a quote is really in the task's material."""
    room: int
    """The characters of code that may still be shown."""
    result_tokens: int
    """The expected length of the result."""
    is_unclear: Callable[[Counted], bool] = lambda counted: False
    """Says whether a quote could mean several places, and it matters which."""
    _turns: list[str] = field(default_factory=list)
    _rounds: int = 0
    _corrected: bool = False

    def call(self) -> Call:
        """Make the next call."""
        files = fenced("files", self.lookups.overview())
        left = self._rounds_left
        closing = f"Rounds of look-ups left: {left}." if left else "Give the result now."
        return Call("\n\n".join([self.task, files, *self._turns, closing]), accepts=self._is_of_use)

    def take(self, reply: Reply) -> Conclusion | BackendError | None:
        """Take a reply. Give how the exchange ended, or None if it needs another call."""
        if reply.cut_off:
            return BackendError("the reply was cut off: raise `max_tokens`.")
        parsed = parse_reply(reply.text, self.labels)
        if parsed and parsed.requests and self._rounds_left:
            self._look_up(parsed.requests)
            return None
        if parsed is None or (parsed.requests and not parsed.statements):
            complaint = "Your last reply was not in the form that is asked for."
            ending: Conclusion | BackendError = BackendError(_NOT_IN_FORM)
        else:
            counted, faults = self._count(parsed.statements)
            ending = Conclusion(counted, len(faults))
            unclear = filter(self.is_unclear, counted)
            faults += (f"Stands twice, so copy the words before it too: {q.text}" for q in unclear)
            if not faults:
                return ending
            listed = fenced("left out", "\n".join(faults))
            complaint = f"These did not count. Mend them, and give the whole result.\n{listed}"
            if not counted:
                ending = BackendError(_NOTHING_COUNTS)
        if self._corrected:
            return ending
        self._corrected = True
        self._turns.append(complaint)
        return None

    def expected_rest(self) -> list[tuple[int, int]]:
        """Guess the tokens that the calls still to come will read and write."""
        read = estimate_tokens(self.call().prompt)
        rounds = max(0.0, _TYPICAL_ROUNDS - self._rounds)
        calls = []
        while rounds > 0:
            share = min(rounds, 1)
            calls.append((round(read * share), round(_TYPICAL_LOOKUP_TOKENS * share)))
            read += round(_TYPICAL_CODE_TOKENS * share)
            rounds -= 1
        return [*calls, (read, self.result_tokens)]

    @property
    def _rounds_left(self) -> int:
        return MAX_ROUNDS - self._rounds if self.room > 0 else 0

    def _look_up(self, requests: Sequence[Lookup]) -> None:
        """Answer a round of look-ups. What one leaves of its share goes to the later ones."""
        self._rounds += 1
        taken = list(dict.fromkeys(requests))[:MAX_LOOKUPS_IN_ROUND]
        room = min(self.room, ROUND_CHARACTERS)
        for index, (verb, text) in enumerate(taken):
            share = min(room, 2 * room // (len(taken) - index))
            answer = self.lookups.answer(verb, text[:_LONGEST_REQUEST], share)
            room, self.room = room - len(answer), self.room - len(answer)
            self._turns.append(fenced(f"{verb}: {text[:_LONGEST_REQUEST]}", answer))

    def _count(self, statements: Sequence[Sorted]) -> tuple[list[Counted], list[str]]:
        """Give the statements that count, and say of each other why it does not."""
        counted, faults = [], []
        for given in statements:
            shown = (lines for place in given.places for lines in self.lookups.shown_of(place))
            lines = tuple(dict.fromkeys(shown)) if self.labels[given.label] else ()
            if not self.is_there(given.text):
                faults.append(f"Not copied exactly: {given.text}")
            elif self.labels[given.label] and not lines:
                faults.append(f"No SOURCE among the lines that you were shown: {given.text}")
            else:
                counted.append(Counted(given.label, given.text, lines, given.fix))
        return counted, faults

    def _is_of_use(self, reply: Reply) -> bool:
        """Say whether a reply is worth keeping. Any other is asked for again by the next run."""
        parsed = None if reply.cut_off else parse_reply(reply.text, self.labels)
        if parsed is None:
            return False
        if parsed.requests and self._rounds_left:
            return True
        return not any(parsed) or bool(self._count(parsed.statements)[0])


def run_exchanges(
    client: Client, exchanges: Sequence[Exchange]
) -> Iterator[tuple[Exchange, Conclusion | BackendError]]:
    """Give each exchange as it ends. A dry run gives those that the cache can finish."""
    waiting = iter(exchanges)
    going: list[Exchange] = []
    while going := [*going, *islice(waiting, max(_BATCH, client.backend.concurrency) - len(going))]:
        # Sections that say the same share a call.
        needed_by: dict[Call, list[Exchange]] = {}
        for exchange in going:
            needed_by.setdefault(exchange.call(), []).append(exchange)
        if client.dry_run:
            for call in [call for call in needed_by if not client.is_cached(call)]:
                client.expect(needed_by.pop(call)[0].expected_rest())
        longest = max(exchange.result_tokens for exchange in going)
        going = []
        for call, answer in client.run(list(needed_by), longest):
            for exchange in needed_by[call]:
                ending = answer if isinstance(answer, BackendError) else exchange.take(answer.reply)
                if ending is None:
                    going.append(exchange)
                else:
                    yield exchange, ending
