"""The statements of an entry point and its helpers that no input reaches."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verify.base.errors import Location
from verify.base.quoting import quoted
from verify.cpp.source.declarations import Declaration
from verify.cpp.source.syntax import Node
from verify.frontends.rules.rule import Coverage, Unreached

_HOLD_STATEMENTS = ("compound_statement", "case_statement", "else_clause")
_NEVER_RUN = ("case_statement", "break_statement", "compound_statement")


def _statements(node: Node) -> Iterator[Node]:
    """The nearest inside it, in its lambdas too."""
    for child in node.children:
        is_statement = child.type.endswith("_statement") or child.type == "for_range_loop"
        if (
            is_statement or (child.type == "declaration" and node.type in _HOLD_STATEMENTS)
        ) and child.type not in _NEVER_RUN:
            yield child
        elif node.type != "condition_clause" or child.type != "init_statement":
            yield from _statements(child)


def _missed(node: Node, reached: Collection[object]) -> Iterator[Node]:
    """Of those that follow each other, the first."""
    follows_missed = False
    for each in _statements(node):
        if each in reached:
            yield from _missed(each, reached)
        elif not follows_missed and each.children and "llvm_unreachable" not in each.text[:20]:
            yield each
        follows_missed = each not in reached and node.type in _HOLD_STATEMENTS


def coverage(entry: Declaration, main: str, reached: Collection[object]) -> Coverage:
    """Of `entry`, and of the helpers in the file `main` that it calls."""
    functions = [
        each for each in reached if isinstance(each, Declaration) and (each is entry or each.file.shown == main)
    ]
    seen = {
        Location(f.file.shown, each.line)
        for f in functions
        for each in f.body.descendants()
        if each in reached and each.type not in _NEVER_RUN
    }
    missed = (
        Unreached(Location(f.file.shown, each.line), quoted(each.text.partition("\n")[0]), f is not entry)
        for f in functions
        for each in _missed(f.body, reached)
    )
    return Coverage(
        tuple(sorted(seen, key=str)), tuple(sorted(missed, key=lambda each: (each.site.file, each.site.line)))
    )
