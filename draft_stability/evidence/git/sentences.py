"""A sentence in one version of a file, and the marks that agents' commits have left on it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from draft_stability.text.terms import Terms

# Where a mark is, as an offset from its word.
ON, BEFORE, AFTER = 0, -1, 1
THIS_COMMIT = ""
"""Stands in a mark for the commit that is being traced."""


class Written(NamedTuple):
    """A marked word as an agent first wrote it, whatever has become of its sentence since."""

    commit: str
    sentence: Terms
    at: int
    is_edit: bool
    """Whether most of the sentence was there before."""


class Mark(NamedTuple):
    """A word that an agent's commit brought, or words that it cut beside one."""

    at: int
    """The position of the word in its sentence."""
    commit: str
    was: Terms = ()
    """The words that stood there before any agent changed them."""
    side: int = ON
    """`BEFORE` or `AFTER` for a cut."""
    former: str = ""
    """The whole sentence before any agent changed it, if it is not new."""
    written: Written | None = None
    """Known only during a replay."""


Marks = tuple[Mark, ...]


@dataclass(eq=False, slots=True)
class Traced:
    """A sentence while one change is being traced."""

    terms: Terms
    marks: Marks = ()
    text: str = ""
    paragraph: str = ""
    """The paragraph that holds it, as written."""
    place: tuple[str, str] = ("", "")
    """Its file, and the heading above it."""
    is_copy: bool = False
    """Whether it is recalled from elsewhere, so that leaving out its words cuts nothing."""

    # On the old side of a change:
    taken: set[int] = field(default_factory=set)
    """The positions of the words that a new sentence has kept."""

    # On the new side:
    sources: "dict[int, tuple[Traced, int]]" = field(default_factory=dict)
    """For each position, the old word that it keeps."""
    replaces: "Traced | None" = None
    """The old sentence whose place it took, if they have no words in common."""
    unchanged: bool = False

    def keep_whole(self, old: "Traced") -> None:
        """Take this for the same sentence as an old one."""
        self.unchanged, self.marks = True, old.marks
        old.taken = set(range(len(old.terms)))

    @property
    def is_explained(self) -> bool:
        """Whether every word has been found on the old side."""
        return self.unchanged or len(self.sources) == len(self.terms)

    @property
    def is_new(self) -> bool:
        """Whether nothing on the old side has been paired with it."""
        return not (self.unchanged or self.sources or self.replaces)
