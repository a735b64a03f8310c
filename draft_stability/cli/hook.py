"""`hook`: answer a coding agent's hook."""

import json
import sys
from argparse import Namespace

from draft_stability.cli.output import Result, write
from draft_stability.hook.answering import refusal_of
from draft_stability.hook.protocols import Event, Moment, read_event
from draft_stability.hook.surveys import Surveyor


def hook(arguments: Namespace) -> Result:
    """Answer the event on stdin. Some agents take any exit status but 0 for a refusal."""
    event = None
    try:
        if event := read_event(json.loads(sys.stdin.buffer.read())):
            surveyor = Surveyor()
            if refusal := refusal_of(event, arguments.config_file, surveyor):
                return _answer(event.protocol.refusal(event.moment, refusal))
            if surveyor.errors:
                return _warning(event, " ".join(dict.fromkeys(surveyor.errors)))
    except Exception as error:  # no fault may block an agent's work
        return _warning(event, str(error))
    return Result()


def _warning(event: Event | None, cause: str) -> Result:
    """Tell the user that something was not checked. Agents hide what a hook writes to stderr."""
    message = f"draft-stability: this was not checked: {cause}"
    write(sys.stderr, message.split("\n"))
    if event and event.protocol.shows_messages:
        return _answer({"systemMessage": message})
    if event and event.moment is Moment.STOP and not event.is_repeated:
        return _answer(event.protocol.refusal(event.moment, f"{message}\nTell the user that."))
    return Result()


def _answer(data: object) -> Result:
    return Result(lines=[json.dumps(data)])
