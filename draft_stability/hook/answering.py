"""From an event to the hook's answer.

This runs on each of an agent's tool calls, so the gate is imported only where it is needed.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from draft_stability.hook.installing import CONFIG_FILES, hooked_events
from draft_stability.hook.protocols import Event, Moment
from draft_stability.hook.shell import requests_in
from draft_stability.hook.surveys import (
    PAGE_SUFFIXES,
    PATIENCE_SECONDS,
    Survey,
    TooSlow,
    configs_above,
    current_survey,
    is_stored,
    last_survey,
    stamp_of,
)
from draft_stability.hook.turns import (
    Outset,
    Turn,
    home_link,
    kept_turn,
    linked_work_trees,
    turn_file,
)
from draft_stability.util.files import read_text, shown
from draft_stability.util.folders import work_tree_of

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


class Answer:
    """The hook's answer to one event."""

    def __init__(self, event: Event, given: Path | None) -> None:
        self.refusal = ""
        """What the agent is told. With nothing here, it goes on."""
        self.unchecked: list[str] = []
        """Why some of its work could not be judged."""
        self._event, self._given = event, given
        self._deadline = time.time() + PATIENCE_SECONDS
        file = turn_file(event.cwd, event.session)
        if event.moment is Moment.STOP:
            self._stop(file)
            return
        with kept_turn(file) as turn:
            configs = self._watch(turn, file)
        if event.moment is Moment.TOOL:
            self.refusal = _command_refusal(event.command) or self._edit_refusal(configs, turn)
        elif file and turn.outsets:
            with suppress(OSError):
                home_link(event.session).unlink(missing_ok=True)
                home_link(event.session).symlink_to(file)

    def _survey(self, config_file: Path) -> Survey | None:
        """Give a site as it stands, if it can be read in time."""
        try:
            return current_survey(last_survey(config_file), self._deadline)
        except TooSlow as error:
            self.unchecked.append(str(error))
            return None

    def _named_configs(self) -> set[Path]:
        """Give the sites around the agent's folder and its edits, and the one that `-f` names."""
        folders, named = [self._event.cwd, *(path.parent for path in self._event.changes)], set()
        # An agent runs its hooks from wherever it last changed to.
        for folder in (Path.cwd(), self._event.cwd) if self._given else ():
            for base in (folder, work_tree_of(folder) or folder):
                place = base / (self._given or "")
                if place.is_file():
                    named.add(place.parent.resolve() / place.name)
                folders += [place.resolve()] if place.is_dir() else []
        return named | configs_above([*folders, Path.cwd()] if self._event.changes else folders)

    def _watch(self, turn: Turn, file: Path | None) -> set[Path]:
        """Note how each site stands, unless the turn has done so. Give the sites' configs."""
        event, configs = self._event, self._named_configs()
        if file is None:
            return configs
        if event.moment is not Moment.TOOL or not turn.is_open:
            self._begin(turn)
        places = (event.cwd, *event.changes)
        trees = [
            tree
            for tree in linked_work_trees(file)
            if tree.name in event.command or any(path.is_relative_to(tree) for path in places)
        ]
        for config in sorted({*configs, *turn.new_configs([event.cwd, *trees]), *turn.outsets}):
            if turn.outsets.get(config) is None:
                survey = self._survey(config)
                turn.outsets[config] = Outset.of(survey) if survey else None
                if survey is None and event.moment is Moment.TOOL:
                    turn.unseen.add(config)
                elif survey and survey.error and config in configs:
                    self.unchecked.append(survey.error)
        turn.has_unjudged_work |= event.moment is Moment.TOOL
        return set(turn.outsets)

    def _begin(self, turn: Turn) -> None:
        """Start a turn. An outset stays if the last turn was cut short, or may yet be undone."""
        turn.told = {line: at for line, at in turn.told.items() if stamp_of(at[1]) == at[2]}
        turn.is_open, turn.was_refused = self._event.moment is not Moment.SESSION, False
        if not turn.has_unjudged_work:
            to_undo = {config for config, _, _ in turn.told.values()}
            turn.outsets = {config: turn.outsets[config] for config in to_undo}
            turn.roots, turn.unseen = set(), set()
            # Whatever else differs by now, a person changed between the turns.
            _mark_as_told(turn, self._untold_changes(turn))

    def _edit_refusal(self, configs: Iterable[Path], turn: Turn) -> str:
        proposed, changes = self._event.changes, []
        for path, text in proposed.items():
            if _removes_the_hook(path, text or ""):
                line = f"- {shown(path)}: It would take this guard out of an agent's hooks."
                return _worded(_EDIT_REFUSED, [line])
        for config in sorted(configs) if proposed else ():
            survey = last_survey(config)
            if any(_may_bear_on(survey, path) for path in proposed):
                try:
                    survey = current_survey(survey, self._deadline)
                except TooSlow as error:
                    survey = survey._replace(error=str(error))
                self.unchecked += filter(None, [survey.error])
                if survey.packed_site:
                    from draft_stability.hook.before_edit import changes_by_edit

                    outset = turn.outsets.get(config)
                    changes += changes_by_edit(proposed, survey, outset.survey if outset else None)
        return _refusal(_EDIT_REFUSED, changes)

    def _stop(self, file: Path | None) -> None:
        """Judge the turn, in the repository where it began and in the one where the agent is."""
        session, link = self._event.session, home_link(self._event.session)
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        files = {file, turn_file(Path(project), session) if project else None}
        found = [file for file in files if file and file.exists()]
        if not found and link.is_symlink() and link.exists() and _is_ours(link):
            found = [link.resolve()]
        changes: list[Change] = []
        for path in found:
            with kept_turn(path) as turn:
                changes += self._end(turn)
        if link.is_symlink() and not link.exists():
            link.unlink(missing_ok=True)
        self.refusal = _refusal(_STOP_REFUSED, changes)

    def _end(self, turn: Turn) -> list["Change"]:
        """Give the changes to send the agent back for. That is done once, or it might loop."""
        untold = self._untold_changes(turn)
        changes = [change for _, change in untold]
        is_unfinished = bool(self.unchecked) and not turn.unseen
        self.unchecked += (f"{shown(at)}: the site was read too late." for at in turn.unseen)
        if changes and turn.was_refused:
            self.unchecked += (f"Left for the next turn: {_line(change)}" for change in changes)
            turn.has_unjudged_work = True
            return []
        _mark_as_told(turn, untold)
        turn.was_refused |= bool(changes)
        turn.has_unjudged_work, turn.unseen = is_unfinished, set()
        if not (turn.told or is_unfinished):
            turn.outsets = {}
        return changes

    def _untold_changes(self, turn: Turn) -> list[tuple[Path, "Change"]]:
        untold = []
        for config, outset in turn.outsets.items():
            if not outset or outset.survey.is_current() or not (now := self._survey(config)):
                continue
            if not now.files_changed_since(outset.survey.stamps):
                continue
            if outset.survey.error:
                turn.unseen.add(config)
            elif outset.survey.packed_site:
                from draft_stability.hook.at_stop import changes_since

                found = (change for change in changes_since(outset, now) if change.needs_person)
                untold += [(config, new) for new in found if _identity(new) not in turn.told]
        return untold


def _mark_as_told(turn: Turn, changes: Iterable[tuple[Path, "Change"]]) -> None:
    for config, change in changes:
        turn.told[_identity(change)] = config, str(change.path), stamp_of(str(change.path))


def _identity(change: "Change") -> str:
    return f"{change.path} {change.proposal}"


def _is_ours(link: Path) -> bool:
    return os.name == "nt" or link.lstat().st_uid == os.getuid()


def _may_bear_on(survey: Survey, path: Path) -> bool:
    is_prose = path.name.lower().endswith(PAGE_SUFFIXES)
    return is_prose or is_stored(path) or not survey.stamps or bool(survey.names_of(path))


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
