"""Which files are code, and which of their characters are comments."""

import re
from functools import cache
from pathlib import PurePosixPath
from typing import Any

_PROSE = frozenset({"", ".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".html", ".htm"})
_CODE_BY_NAME = frozenset({"CMakeLists.txt", "Dockerfile", "Gemfile", "Makefile", "Rakefile"})
# Python is most of what is read, and this is many times quicker than a lexer.
_PYTHON_STRING_OR_COMMENT = re.compile(
    r"""(?P<string>(?P<long>'''|\"\"\")(?:\\.|[^\\])*?(?:(?P=long)|\\?\Z)"""
    r"""|(?P<short>['"])(?:\\.|[^\\\n])*?(?:(?P=short)|$))|\#[^\n]*""",
    re.DOTALL | re.MULTILINE,
)
# The families of Pygments' lexers, and the endings in other families, that are for no program.
_DATA_FAMILIES = (
    "asc bibtex configs console data diff dns email installers json5 jsonnet ldap markup rdf sql "
    "special textfmts"
)
_DATA_ENDING = re.compile(
    r"\.(xml|svg|rss|xbrl|sls|nix|nb|dot|gv|vcl|(sh|shell)-session)$"
    r"|\.(ya?ml|json|toml|ini|cfg|conf|env|properties|xml|sql)\.(j2|jinja2|tm?pl|twig|in|erb|eex)$",
    re.IGNORECASE,
)


def is_python(path: str) -> bool:
    """Say whether a file's name is a Python module's."""
    return path.endswith((".py", ".pyi"))


def is_program(path: str) -> bool:
    """Say whether a file's name is that of program source, and not of settings, data or prose."""
    family = _family_of(path)
    return bool(family) and family not in _DATA_FAMILIES.split() and not _DATA_ENDING.search(path)


def needs_no_quotes(path: str) -> bool:
    """Say whether a bare word in a file is text, as in settings and shell scripts."""
    return not is_program(path) or _family_of(path) in ("shell", "make")


def _family_of(path: str) -> str:
    lexer = lexer_for(path)
    return type(lexer).__module__.rpartition(".")[2] if lexer else ""


def lexer_for(path: str) -> Any:
    """Give Pygments' lexer for a file, or None if the file is not code."""
    file = PurePosixPath(path)
    if file.name in _CODE_BY_NAME:
        return _lexer(file.name)
    if file.suffix == ".in":
        return lexer_for(file.stem)
    return None if file.suffix.lower() in _PROSE else _lexer(f"file{file.suffix}")


@cache
def _lexer(name: str) -> Any:
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(name)
    # An excerpt of PHP has no opening tag.
    return lexer(startinline=True, stripnl=False) if lexer else None


def is_comment(token: Any) -> bool:
    """Say whether a kind of token is a comment. Pygments files `#define` under comments too."""
    return token[:1] == ("Comment",) and token[1:2] not in (("Preproc",), ("PreprocFile",))


def without_comments(path: str, text: str) -> str | None:
    """Give code with its comments taken out and its lines in place, or None if it is not code."""
    if is_python(path):
        return _PYTHON_STRING_OR_COMMENT.sub(lambda found: found["string"] or "", text)
    if (lexer := lexer_for(path)) is None:
        return None
    return "".join(
        "\n" * value.count("\n") if is_comment(token) else value
        for token, value in lexer.get_tokens(text)
    )
