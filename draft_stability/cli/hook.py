"""`hook`: answer a coding agent's hook."""

import atexit
import gc
import json
import sys
from argparse import Namespace

from draft_stability.cli.arguments import Commands, add_config_option
from draft_stability.hook.answering import refusal_of
from draft_stability.hook.protocols import Event, Moment, read_event
from draft_stability.hook.surveys import Surveyor
from draft_stability.util.garbage import no_collection


def add_commands(commands: Commands) -> None:
    """Declare `hook`."""
    parser = commands.add_parser("hook", help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    add_config_option(parser)
    parser.add_argument(
        "--agent", default="", metavar="NAME", help="not needed: the event shows its agent"
    )


@no_collection()
def run(arguments: Namespace) -> int:
    """Read a coding agent's event on stdin, and refuse what only a person may do."""
    # The process is short-lived, and looking for garbage as it ends would add a tenth to its time.
    atexit.register(gc.freeze)
    event = None
    try:
        if event := read_event(json.loads(sys.stdin.buffer.read())):
            surveyor = Surveyor()
            if refusal := refusal_of(event, arguments.config_file, surveyor):
                print(json.dumps(event.protocol.refusal(event.moment, refusal)))
            elif surveyor.errors:
                _warn(event, " ".join(dict.fromkeys(surveyor.errors)))
    except Exception as error:
        _warn(event, str(error))
    # Some agents take any other exit status for a refusal, and no fault may block their work.
    return 0


def _warn(event: Event | None, cause: str) -> None:
    """Tell the user that something was not checked. Agents hide what a hook writes to stderr."""
    message = f"draft-stability: this was not checked: {cause}"
    print(message, file=sys.stderr)
    if event and event.protocol.shows_messages:
        print(json.dumps({"systemMessage": message}))
    elif event and event.moment is Moment.STOP and not event.is_repeated:
        print(json.dumps(event.protocol.refusal(event.moment, f"{message}\nTell the user that.")))
