"""Facts about float operations, which quick proofs leave uninterpreted."""

from __future__ import annotations

from collections.abc import Iterator

from verify.smt.terms import Term
from verify.smt.values import Bool


def float_lemmas(term: Term) -> Iterator[Bool]:
    yield from ()
