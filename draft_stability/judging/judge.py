"""A client under the name that some commands still use."""

from draft_stability.config.options import Options
from draft_stability.llm.backends import judge_of
from draft_stability.llm.client import Client, Progress, no_progress
from draft_stability.model.paths import Paths


class Judge(Client):
    """What `client_for` gives for a judge."""

    @classmethod
    def of(
        cls, paths: Paths, options: Options, dry_run: bool = False, progress: Progress = no_progress
    ) -> "Judge":
        """Build a site's judge."""
        return cls(judge_of(options), paths.config_file.parent, paths.cache, dry_run, progress)

    @property
    def client(self) -> Client:
        """The judge itself."""
        return self
