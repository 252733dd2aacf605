"""The text of one rule, as its proof page and `verify show` print it."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence


def _lines(statement: ast.stmt) -> range:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or first) + 1)


def _other_rules(statement: ast.stmt, line: int) -> list[ast.stmt]:
    """A function that makes several rules has a decorated function for each."""
    inner = statement.body if isinstance(statement, ast.FunctionDef) else []
    decorated: list[ast.stmt] = [each for each in inner if isinstance(each, ast.FunctionDef) and each.decorator_list]
    others = [each for each in decorated if line not in _lines(each)]
    return others if len(others) < len(decorated) else []


def _names(node: ast.AST, hidden: Sequence[ast.stmt]) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    for child in (each for each in ast.iter_child_nodes(node) if each not in hidden):
        yield from _names(child, hidden)


def listing(line: int, tree: ast.Module, text: str) -> str:
    """The statement that defines the rule at `line`, after the file's functions that it uses."""
    used = [each for each in tree.body if line in _lines(each)]
    hidden = [other for each in used for other in _other_rules(each, line)]
    for statement in used:
        names = set(_names(statement, hidden))
        used += [s for s in tree.body if isinstance(s, ast.FunctionDef) and s.name in names and s not in used]
    lines = ["", *text.split("\n")]
    skipped = {number for each in hidden for number in _lines(each)}
    skipped |= {number for each in hidden if not lines[number := _lines(each).start - 1].strip()}
    blocks = (_lines(each) for each in sorted(used, key=lambda each: each.lineno))
    return "\n\n\n".join("\n".join(lines[number] for number in block if number not in skipped) for block in blocks)
