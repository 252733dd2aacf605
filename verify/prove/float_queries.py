"""Queries in the IEEE theory."""

from __future__ import annotations

from collections.abc import Iterator

from verify.prove.query import Query
from verify.smt.terms import Term


def float_queries(formula: Term) -> Iterator[Query]:
    """If any of them is unsatisfiable, so is `formula`."""
    yield from ()
