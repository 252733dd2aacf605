"""The text of one rule, as its proof page and `verify show` print it."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence


def _lines(statement: ast.stmt) -> range:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or first) + 1)


def _names(node: ast.AST, hidden: Sequence[ast.stmt] = ()) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    for child in (each for each in ast.iter_child_nodes(node) if each not in hidden):
        yield from _names(child, hidden)


def _is_rule(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and bool(statement.decorator_list)


def _for_other_rules(maker: ast.stmt, line: int) -> list[ast.stmt]:
    """Of a function that makes several rules: the others, and the assignments that do not reach the one at `line`."""
    body = maker.body if isinstance(maker, ast.FunctionDef) else []
    place = next((n for n, each in enumerate(body) if _is_rule(each) and line in _lines(each)), None)
    if place is None:
        return []
    needed, hidden = set(_names(body[place])), []
    # The rule runs after its maker, so it may also use what is assigned below it.
    for each in (*body[:place][::-1], *body[:place:-1]):
        bound = {name for target in each.targets for name in _names(target)} if isinstance(each, ast.Assign) else set()
        if _is_rule(each) or (bound and not bound & needed):
            hidden.append(each)
        else:
            needed = needed - bound | set(_names(each.value if isinstance(each, ast.Assign) else each))
    return hidden


def listing(line: int, tree: ast.Module, text: str) -> str:
    """The statement that defines the rule at `line`, after the file's functions that it uses."""
    used = [each for each in tree.body if line in _lines(each)]
    hidden = [other for each in used for other in _for_other_rules(each, line)]
    for statement in used:
        names = set(_names(statement, hidden))
        used += [s for s in tree.body if isinstance(s, ast.FunctionDef) and s.name in names and s not in used]
    lines = ["", *text.split("\n")]
    skipped = {number for each in hidden for number in _lines(each)}
    skipped |= {number for each in hidden if not lines[number := _lines(each).start - 1].strip()}
    blocks = (_lines(each) for each in sorted(used, key=lambda each: each.lineno))
    return "\n\n\n".join("\n".join(lines[number] for number in block if number not in skipped) for block in blocks)
