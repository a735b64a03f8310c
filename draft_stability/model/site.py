"""What a host hands to the core: where the project is, its options and its pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from draft_stability.config.options import Options
from draft_stability.model.page import Pages, Section, sections_of
from draft_stability.model.paths import Paths


@dataclass(frozen=True)
class Site:
    """A site. Workflows take this, and hand each step only the parts that it needs."""

    paths: Paths
    options: Options
    pages: Pages
    is_whole: bool = True
    """False if the host was asked for only some pages."""
    read_without: tuple[str, ...] = ()
    """What its config names that is not installed, and its options that we do not know."""

    def sections(self) -> Iterator[Section]:
        """Go through every page's sections, in order."""
        return sections_of(self.pages)
