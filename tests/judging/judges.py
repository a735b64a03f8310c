"""Judges whose answers are known, and a project that has checks. The text is model-written."""

import re

from tests.support.pages import page_of

WINDOW = "States the refund window."
STATED = "A refund is possible for 30 days after delivery, and it goes back to the same card."
SILENT = "Write to the support desk, and somebody will look into the matter for you."
OPENERS = ("Check that it", "Confirm that it", "See that it", "Be sure that it")


def inside(prompt, label):
    return re.search(rf"<<<(\w+) {label}\n(.*?)\n\1>>>", prompt, re.DOTALL)[2]


def assertion_in(prompt):
    return re.findall(r"^Assertion: (.*)", prompt, re.MULTILINE)[-1]


def attentive(assertion, response):
    holds = "refund" in assertion and "30 days" in response
    return 5 if holds != ("NOT" in assertion) else 1


def answering(rate=attentive):
    """A function from prompt to text that rewords and condenses, and leaves scores to `rate`."""

    def reply(prompt):
        if prompt.startswith("Reword"):
            text = inside(prompt, "text").lower()
            return "\n".join(f"{n}. {opener} {text}" for n, opener in enumerate(OPENERS, 1))
        if prompt.startswith("Shorten"):
            return inside(prompt, "text").partition(",")[0] + "."
        return str(rate(assertion_in(prompt), inside(prompt, "response")))

    return reply


def serve(server, rate=attentive):
    reply = answering(rate)
    server.respond = lambda request: reply(request["messages"][-1]["content"])


def with_checks(project, server, sections, rate=attentive, checks=(WINDOW,), **backend):
    serve(server, rate)
    project.page("guide", page_of(*sections.items()))
    rule = {"match": "guide.*", "checks": list(checks)}
    project.configure(judge=server.backend(retries=0, **backend), rules=[rule])
    return project


def judged(project, *flags):
    return project.cli("judge", "--format", "json", *flags)
