"""The words in which a report says what agents wrote, and what it could not see."""

from collections.abc import Iterator

from draft_stability.model.findings import shortened
from draft_stability.reporting.authorship import Authorship, Statement
from draft_stability.reporting.document import Bar, Item, Part, counted, percent
from draft_stability.util.files import shown

_QUOTE_LENGTH = 220
_UNSEEN = {
    "shallow": "This is a shallow clone, so agents' commits cannot be seen. "
    "Run `git fetch --unshallow`.",
    "unreadable": "The git history cannot be read, so agents' commits cannot be seen. "
    "Use a full clone that git trusts.",
    "absent": "There is no git history here, so agents' commits cannot be seen. "
    "Run this in a clone, with git installed.",
    "off": "The config has `git: false`, so agents' commits were not read.",
}


def summary(authorship: Authorship) -> Iterator[str]:
    """Say how much models wrote, with certain evidence apart from squashes."""
    pages = authorship.pages
    where = " in this change" if authorship.is_of_change else ""
    words = sum(page.words for page in pages)
    certain = [page.certain for page in pages if page.certain]
    possible = [page.possible for page in pages if page.possible]

    def amount(counts: list[int]) -> str:
        share = "" if where else f" ({percent(sum(counts), words)})"
        return f"{counted(sum(counts), 'word')}{share} on {counted(len(counts), 'page')}{where}"

    if certain:
        yield f"Agents wrote at least {amount(certain)}."
    if possible:
        another = "another " if certain else ""
        yield (
            f"Agents may have written {another}{amount(possible)}. Those come "
            "from squash commits that name an agent, which do not show whose words are whose."
        )
    if not (certain or possible):
        yield f"No evidence of agents' text was found{where}. That does not show there is none."


def caveats(authorship: Authorship) -> Iterator[str]:
    """Say what the figures leave out."""
    history = authorship.history
    whose = "change" if authorship.is_of_change else "repository"
    commits = f"the {whose}'s {counted(history.commits, 'commit')}"
    if history.state != "read":
        yield _UNSEEN[history.state]
    elif history.signed:
        yield f"Agents signed {history.signed:,} of {commits}. Who wrote the other text is unknown."
    else:
        yield f"No agent's signature is in {commits}. An agent that does not sign leaves no trace."
    if history.untraced_pages and not authorship.is_of_change:
        pages = counted(history.untraced_pages, "page")
        yield f"Some text on {pages} is generated or not in git, so it has no history to read."
    if authorship.translated_pages:
        pages = counted(authorship.translated_pages, "page")
        yield f"Readers get {pages} in translation, and only the original was searched."
    if authorship.incomplete:
        first = authorship.incomplete[0]
        _, cause = first.missing[0]
        yield (
            f"Text is missing from {counted(len(authorship.incomplete), 'page')}, so it was not "
            f"searched. In {shown(first.path)}: {shortened(cause, _QUOTE_LENGTH)}"
        )


def parts(authorship: Authorship) -> list[Part]:
    """List the pages with model text, then the limits and guarantees in it."""
    bars = [
        Bar(shown(page.path), page.words, page.certain, page.possible)
        for page in authorship.pages
        if page.certain or page.possible
    ]
    certain = [_item(it) for it in authorship.statements if it.origin.certain]
    possible = [_item(it) for it in authorship.statements if not it.origin.certain]
    return [
        Part("Pages with evidence of agents' text", bars=bars),
        Part("Limits, guarantees and defaults that agents wrote", certain),
        Part("Limits, guarantees and defaults that agents may have written", possible),
    ]


def _item(statement: Statement) -> Item:
    origin = statement.origin
    kind = "commit" if origin.certain else "squash"
    note = f"{kind} {statement.commit}" if statement.commit else origin.description
    if statement.change:
        note += f", which only {shortened(statement.change, _QUOTE_LENGTH)}"
    quote = shortened(statement.quote, _QUOTE_LENGTH)
    return Item(f"{shown(statement.path)}:{statement.line}", f'"{quote}"', note)
