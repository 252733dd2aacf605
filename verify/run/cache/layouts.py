"""A kept result names lines, and its key lets them move. This says where they are now."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import evolve

from verify.base.errors import Location
from verify.frontends.rules.results import Result
from verify.run.cache.store import digest

Places = tuple[tuple[int, int, str], ...]


class Layout(NamedTuple):
    """Where the statements that a rule depends on stand."""

    files: tuple[str, ...] = ()
    """As locations name them: the rule's own, and then those that it may use."""
    statements: Places = ()
    """The first and last line of each in its own file, and a digest of how it is spread over them."""


def statement_place(statement: ast.stmt) -> tuple[int, int, str]:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    spread = [node.lineno - first for node in ast.walk(statement) if hasattr(node, "lineno")]
    return first, statement.end_lineno or first, digest(spread)[:16]


class _Unplaced(Exception):
    pass


def _moved(site: Location | None, old: Layout, new: Layout) -> Location | None:
    if site is None or old == new:
        return site
    if site.file != old.files[0]:
        if old.files != new.files:
            raise _Unplaced
        return site
    for (first, last, spread), (start, _, now) in zip(old.statements, new.statements, strict=False):
        if first <= site.line <= last and spread == now:
            return Location(new.files[0], site.line - first + start)
    raise _Unplaced


def relocated(results: Sequence[Result], old: Layout, new: Layout) -> list[Result] | None:
    """None if some statement that they name has been laid out anew."""

    def moved(parts: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(evolve(each, site=_moved(each.site, Layout(*old), new)) for each in parts)

    try:
        return [evolve(result, faults=moved(result.faults), undecided=moved(result.undecided)) for result in results]
    except _Unplaced:
        return None
