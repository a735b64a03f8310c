"""A stand-in for a model that `measure` asks: it traces, drafts and looks up questions."""

import re

from tests.support.tracing import is_tracing, place_of, trace_reply

_QUESTIONS = re.compile(r"<<<(\w{8}) questions\n(.*?)\n\1>>>", re.DOTALL)


def is_drafting(prompt):
    """Say whether a prompt asks for a draft."""
    return "SEARCH: <" not in prompt


def measuring(draft, facts=None, questions=None):
    """Make a server's `respond`.

    `draft` is a draft, or makes one from a prompt. `facts` are as for `trace_reply`. `questions`
    has, for words of a question, its label or the code that answers it. Any other stays open.
    """

    def respond(request):
        prompt = request["messages"][0]["content"]
        if is_tracing(prompt):
            return trace_reply(prompt, facts or {})
        if asked := _QUESTIONS.search(prompt):
            return "\n".join(_sorted(it, questions or {}, prompt) for it in asked[2].split("\n"))
        return draft(prompt) if callable(draft) else draft

    return respond


def _sorted(question, known, prompt):
    found = next((value for words, value in known.items() if words in question), "UNSOURCED")
    if found in ("UNSOURCED", "UNNEEDED", "REPEATED"):
        return f"{found}: {question}"
    place = place_of(found, prompt)
    return f"SUPPORTED: {question}\nSOURCE: {place}" if place else f"SEARCH: {found}"
