"""A stand-in for a model that traces: it looks up what it is told to, and cites what it saw."""

import re

_SECTION = re.compile(r"<<<(\w{8}) section .*?\n(.*?)\n\1>>>", re.DOTALL)
_ONLY = re.compile(r"<<<(\w{8}) statements\n(.*?)\n\1>>>", re.DOTALL)
_ANSWER = re.compile(r"<<<(\w{8}) (?:SEARCH|DEF|READ): .*?\n(.*?)\n\1>>>", re.DOTALL)


def is_tracing(prompt):
    """Say whether a prompt asks for a section's trace."""
    return "CONTRADICTED:" in prompt and bool(_SECTION.search(prompt))


def place_of(code, prompt):
    """Give `path:line` of the first line that a look-up showed with this code in it."""
    for _, listing in _ANSWER.findall(prompt):
        path = ""
        for row in listing.split("\n"):
            number, _, text = row.partition("|")
            if not number.isdigit():
                path = row
            elif code in text:
                return f"{path}:{number}"
    return None


def trace_reply(prompt, facts):
    """Reply as a model would, given what is true.

    `facts` has, for each statement, None if it is unsourced, the code that supports it, or the
    code that contradicts it with the fix. Those that the prompt does not ask about are left out.
    """
    asked = (_ONLY.search(prompt) or _SECTION.search(prompt))[2].replace("**", "")
    facts = {text: fact for text, fact in facts.items() if text in " ".join(asked.split())}
    code = {
        text: fact if isinstance(fact, str) else fact[0] for text, fact in facts.items() if fact
    }
    if code and not _ANSWER.search(prompt):
        return "\n".join(f"SEARCH: {re.escape(line)}" for line in code.values())
    lines = []
    for text, fact in facts.items():
        place = fact and place_of(code[text], prompt)
        if not place:
            lines.append(f"UNSOURCED: {text}")
        elif isinstance(fact, str):
            lines += [f"SUPPORTED: {text}", f"SOURCE: {place}"]
        else:
            lines += [f"CONTRADICTED: {text}", f"SOURCE: {place}", f"FIX: {fact[1]}"]
    return "\n".join(lines) or "NONE"
