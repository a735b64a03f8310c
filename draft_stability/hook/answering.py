"""From an event to the hook's answer.

This runs on each of an agent's tool calls, so the gate is imported only where it is needed.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from draft_stability.hook import turns
from draft_stability.hook.edits import requests_in
from draft_stability.hook.installing import CONFIG_FILES, hooked_events
from draft_stability.hook.protocols import Event, Moment
from draft_stability.hook.surveys import Surveyor, configs_above, last_survey
from draft_stability.util.files import read_text, shown, work_tree_of

if TYPE_CHECKING:
    from draft_stability.gate.comparison.changes import Change

_MAX_LISTED = 8
_EDIT_REFUSED = (
    "draft-stability refused this edit, and nothing was changed.\n{lines}\n"
    "Instead, make the rest of your edit without this, and put the change that you propose in "
    "your reply, for {contacts} to make. Do not make it in another way."
)
_COMMAND_REFUSED = (
    "draft-stability refused this command: only a person may make that decision.\n{lines}\n"
    "Instead, give the command and your reasons in your reply, for {contacts} to run. You may "
    "run `draft-stability check`, `status` and `explain`."
)
_STOP_REFUSED = (
    "draft-stability compared the work tree with the start of this turn, and found changes that "
    "only a person may make.\n{lines}\n"
    "For each change, undo it if you wrote it, and propose it in your reply, for {contacts} to "
    "make. If a person made it, or a stash, merge, pull or rebase brought it, leave it and say so."
)


def refusal_of(event: Event, given: Path | None, surveyor: Surveyor) -> str:
    """Refuse what only a person may do, and say nothing of the rest."""
    file = turns.turn_file(event.cwd, event.session)
    if event.moment is Moment.STOP:
        changes = []
        for stored in turns.turns_to_end(file, event.session):
            with turns.kept_turn(stored, surveyor) as turn:
                changes += turn.end(surveyor)
        return _refusal(_STOP_REFUSED, changes)
    if refusal := _command_refusal(event.command):
        return refusal
    configs, is_tool = _configs_of(event, given), event.moment is Moment.TOOL
    with turns.kept_turn(file, surveyor) as turn:
        if file:
            if not (is_tool and turn.is_open):
                turn.begin(surveyor)
            trees = [tree for tree in turns.linked_work_trees(file) if tree.name in event.command]
            turn.watch(configs, [event.cwd, *trees], surveyor)
            turn.is_open = event.moment is not Moment.SESSION
            turn.has_unjudged_work |= is_tool
    if file and turn.outsets and not is_tool:
        turns.remember_home(file, event.session)
    return _edit_refusal(event, {*configs, *turn.outsets}, turn, surveyor) if event.changes else ""


def _configs_of(event: Event, given: Path | None) -> set[Path]:
    """Find the sites around the agent and its edits, and the one that `-f` names."""
    folders = {event.cwd, *(path.parent for path in event.changes)}
    if event.changes:
        folders.add(Path.cwd())
    # An agent runs its hooks from wherever it last changed to.
    bases = (Path.cwd(), event.cwd, work_tree_of(event.cwd) or event.cwd)
    named = given and next(filter(Path.exists, (base / given for base in bases)), None)
    if named and named.is_file():
        return {named.parent.resolve() / named.name, *configs_above(folders)}
    return configs_above({*folders, named.resolve()} if named else folders)


def _edit_refusal(event: Event, configs: set[Path], turn: turns.Turn, surveyor: Surveyor) -> str:
    for path, text in event.changes.items():
        if _removes_the_hook(path, text or ""):
            line = f"- {shown(path)}: It would take this guard out of an agent's hooks."
            return _worded(_EDIT_REFUSED, [line])
    changes: list[Change] = []
    for config in sorted(configs):
        at_start = turn.outsets[config].survey if config in turn.outsets else None
        # Until a turn changes the site, its outset spares loading a second survey.
        is_unchanged = at_start and not at_start.error and at_start.is_current()
        survey = at_start if at_start and is_unchanged else last_survey(config)
        if any(map(survey.may_show, event.changes)):
            survey = survey if is_unchanged else surveyor.current(survey)
            if survey.packed_site:
                from draft_stability.hook.judging import changes_by_edit

                changes += changes_by_edit(event.changes, survey, at_start)
    return _refusal(_EDIT_REFUSED, changes)


def _removes_the_hook(path: Path, text: str) -> bool:
    is_hooks_file = any(path.match(str(name)) for name in CONFIG_FILES.values()) and path.is_file()
    return is_hooks_file and not hooked_events(read_text(path)) <= hooked_events(text)


def _command_refusal(command: str) -> str:
    for request in requests_in(command):
        from draft_stability.gate.comparison.changes import DECISIONS

        if request in DECISIONS:
            return _worded(_COMMAND_REFUSED, [f"- It would {DECISIONS[request].request}."])
    return ""


def _refusal(wording: str, changes: Iterable["Change"]) -> str:
    """Say what is protected, why, whom to ask, and what the agent may do instead."""
    refused = {_line(change): change.contact for change in changes if change.needs_person}
    return _worded(wording, list(refused), refused.values()) if refused else ""


def _worded(wording: str, lines: Sequence[str], contacts: Iterable[str] = ()) -> str:
    rest = [f"- And {len(lines) - _MAX_LISTED} more."] if lines[_MAX_LISTED:] else []
    names = " ".join(" or ".join(dict.fromkeys(filter(None, contacts))).split())
    listed = "\n".join([*lines[:_MAX_LISTED], *rest])
    return wording.format(lines=listed, contacts=names or "the person you are working for")


def _line(change: "Change") -> str:
    line = f":{change.line}" if change.line else ""
    place = f"{shown(change.path)}{line}: " if change.path else ""
    ask = f" Ask {change.contact}." if change.contact else ""
    return " ".join(f"- {place}It {change.proposal}. {change.reason}{ask}".split())
