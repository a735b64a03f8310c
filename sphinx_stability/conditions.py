"""The `only` and `ifconfig` directives, which decide whether readers see what they hold."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from docutils import nodes
from docutils.utils import new_document
from sphinx.application import Sphinx
from sphinx.ext.ifconfig import ifconfig, process_ifconfig_nodes


class Condition(NamedTuple):
    """A directive's name and its expression."""

    directive: str
    expression: str


def conditions_around(node: nodes.Element) -> Iterator[Condition]:
    """Give the conditions under which a node is shown."""
    while node.parent is not None:
        node = node.parent
        if condition := condition_of(node):
            yield condition


def condition_of(node: nodes.Element) -> Condition | None:
    """Give the condition that a node sets, if it sets one."""
    return Condition(node.tagname, node["expr"]) if node.tagname in ("only", "ifconfig") else None


class WrittenConfig:
    """The plain values and the tags that conf.py spells out.

    These are an author's. The builder, `-D`, `-t` and the environment differ from build to build.
    """

    def __init__(self, config_file: Path) -> None:
        self.values: dict[str, Any] = {}
        self._tags: set[str] = set()
        with suppress(OSError, SyntaxError):  # Sphinx can run without a conf.py
            for statement in ast.parse(config_file.read_bytes()).body:
                self._take(statement)

    def _take(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets, value):
                with suppress(ValueError, TypeError):  # computed
                    self.values |= dict.fromkeys(map(ast.unparse, targets), ast.literal_eval(value))
            case ast.Expr(ast.Call(called, [ast.Constant(str(tag))])):
                if ast.unparse(called) == "tags.add":
                    self._tags.add(tag)

    def described(self, condition: Condition) -> str:
        """Give a condition, with whatever conf.py decides of it."""
        directive, expression = condition
        words = [directive, *expression.split()]
        if directive == "only":
            tags = self._tags.intersection(re.findall(r"\w+", expression))
            words += (f"({tag} is set)" for tag in sorted(tags))
        else:
            # `ifconfig` evaluates it too. It fails here if it needs a value that is computed.
            with suppress(Exception):
                words.append("(true)" if eval(expression, dict(self.values)) else "(false)")
        return " ".join(words)


def all_hold(app: Sphinx, conditions: Iterable[Condition]) -> bool:
    """Say whether this build keeps what stands under some conditions."""
    return all(
        _tags_match(app, expression) if directive == "only" else _config_matches(app, expression)
        for directive, expression in conditions
    )


def _tags_match(app: Sphinx, expression: str) -> bool:
    try:
        return bool(app.builder.tags.eval_condition(expression))
    except Exception:
        return True  # Sphinx warns of a bad expression, and keeps the text


def _config_matches(app: Sphinx, expression: str) -> bool:
    """Ask the extension itself, since it decides which names an expression can use."""
    probe, content = new_document(""), nodes.paragraph()
    probe.reporter.report_level = 4  # severe only: the page itself reports a bad expression
    probe += ifconfig("", content, expr=expression)
    process_ifconfig_nodes(app, probe, "")
    return content in probe.children
