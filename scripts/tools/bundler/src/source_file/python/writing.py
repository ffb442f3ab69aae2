"""Writes the one file: the modules' texts and their loader, inside the solution's own text."""

from __future__ import annotations

import ast
import io
import os
import re
import tokenize
from typing import NamedTuple

from gathering import Gathering, prefixes
from locating import read

NOTICE = re.compile(r"copyright|licen[cs]e|\(c\) *\d|©", re.IGNORECASE)
LAYOUT = (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


class Solution(NamedTuple):
    tree: ast.Module
    data: bytes


def one_file(solution: Solution, gathering: Gathering, is_stripped: bool) -> bytes:
    """It has the solution's encoding."""
    if not gathering.modules:
        return solution.data
    encoding, _ = tokenize.detect_encoding(io.BytesIO(solution.data).readline)
    lines = ["# The solution follows its modules, which are loaded from here when it imports them.\n"]
    lines += [read(os.path.join(os.path.dirname(__file__), "loader.py")), "\n\n_add_modules({\n"]
    for name, module in sorted(gathering.modules.items()):
        distribution = gathering.distributions[prefixes(name)[0]]
        if distribution and "." not in name:
            lines.append(f"# {distribution.notice}\n")
        file = name.replace(".", "/") + ("/__init__.py" if module.is_package else ".py")
        text = stripped(module.text) if is_stripped else module.text
        lines.append(f'"{file}": {literal(text, encoding)},\n')
    lines.append("})\ndel _add_modules\n\n")

    text = solution.data.decode(encoding, "surrogateescape")
    at = start_of_code(text, solution.tree)
    opening = "\n" if text[:at].strip() else ""
    added = "".join(lines).encode(encoding, "backslashreplace").decode(encoding)
    return (text[:at] + opening + added + text[at:]).encode(encoding, "surrogateescape")


def start_of_code(text: str, tree: ast.Module) -> int:
    """The place after all that must open a file: a `#!` line, its encoding, its docstring and `from __future__`."""
    statements = tree.body[1:] if ast.get_docstring(tree) is not None else tree.body
    first = next(one for one in statements if getattr(one, "module", None) != "__future__")
    number = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
    lines = io.StringIO(text, newline="").readlines()
    # A column counts the bytes of UTF-8.
    before = lines[number - 1].encode("utf-8", "surrogateescape")[: first.col_offset]
    return len("".join(lines[: number - 1])) + len(before.decode("utf-8", "surrogateescape"))


def literal(text: str, encoding: str) -> str:
    """A string with that value and a line end. It shows the text as it is, wherever a raw string can."""
    if not text.endswith("\n"):
        text += "\n"
    # Windows takes Ctrl-Z for the end of a file.
    fits = text.encode(encoding, "replace").decode(encoding) == text and "\x1a" not in text
    for quotes in ("'''", '"""'):
        if fits and quotes not in text:
            return f"r{quotes}{text}{quotes}"
    return "'''" + text.replace("\\", "\\\\").replace("'''", r"\'\'\'").replace("\x1a", r"\x1a") + "'''"


def stripped(text: str) -> str:
    """The text without its comments, docstrings and blank lines. A copyright or a licence stays."""
    lines = io.StringIO(text).readlines() + [""]
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    notices = rows_of_notices(tokens)
    for token in tokens:
        row, column = token.start
        if token.type == tokenize.COMMENT and row not in notices:
            code_before = lines[row - 1][:column].rstrip()
            lines[row - 1] = code_before + "\n" if code_before else ""
        elif token.type == tokenize.NL and not token.line.strip():
            lines[row - 1] = ""

    code = [token for token in tokens if token.type not in (tokenize.COMMENT, tokenize.NL)]
    for at, token in enumerate(code):
        opens_block = at == 0 or code[at - 1].type == tokenize.INDENT
        is_plain_string = token.type == tokenize.STRING and token.string.lstrip("rRuU")[0] in "'\""
        if opens_block and is_plain_string and code[at + 1].type in LAYOUT and not NOTICE.search(token.string):
            (first, column), (last, _) = token.start, token.end
            is_whole_block = code[at + 2].type == tokenize.DEDENT
            stand_in = lines[first - 1][:column] + "pass\n" if is_whole_block else ""
            lines[first - 1 : last] = [stand_in] + [""] * (last - first)
    return "".join(lines)


def rows_of_notices(tokens: list[tokenize.TokenInfo]) -> set[int]:
    """Comments on neighbouring lines may be one notice."""
    comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
    rows = set()
    unseen = [row for row, comment in comments.items() if NOTICE.search(comment)]
    while unseen:
        row = unseen.pop()
        if row in comments and row not in rows:
            rows.add(row)
            unseen += [row - 1, row + 1]
    return rows
