"""What `verify --base` asks about: new text, and statements whose cited lines have changed."""

from draft_stability.gate.comparison.blame import Branch
from draft_stability.gate.comparison.sources import SourceChanges
from draft_stability.gate.ownership import Statuses
from draft_stability.model.page import SectionKey
from draft_stability.model.shown import ShownText


def changed_units(branch: Branch, statuses: Statuses) -> dict[SectionKey, tuple[str, ...]]:
    """Give the units to ask about, for each section that has any. An empty tuple means all.

    With no trace to say which statements some changed code bears on, that is all of them.
    """
    sources = SourceChanges(branch, statuses)
    asked: dict[SectionKey, tuple[str, ...]] = dict.fromkeys(sources.named, ())
    for key in (sources.edited | sources.cited.keys()) - asked.keys():
        status, was = statuses[key], branch.comparison.predecessors.get(key)
        units = ShownText(status.section).units
        wanted = {
            unit.key for old in sources.cited.get(key, ()) for unit in old.standing.quote.units
        }
        if key in sources.edited:
            former = {unit.key for unit in ShownText(was.section).units} if was else set()
            wanted.update(unit.key for unit in units if unit.key not in former)
        if wanted:
            is_whole = all(unit.key in wanted for unit in units[1:])
            texts = dict.fromkeys(unit.text for unit in units if unit.key in wanted)
            asked[key] = () if is_whole else tuple(texts)
    return asked
