"""Reductions of any length. A short one is written out, and any other is an unknown that induction relates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

from attrs import frozen

from verify.ir.elements import Element
from verify.semantics.tensors import Lane, opaque_lane
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Int, any_of, integer, ite


@frozen(eq=False)
class Reduction:
    """Some elements that a loop nest updates, in lexicographic order."""

    ranges: Sequence[Int]
    elements: Sequence[Element]
    start: Sequence[Lane]
    step: Callable[[Sequence[Int], Sequence[Lane]], Sequence[Lane]]


def unrolled(reduction: Reduction) -> Sequence[Lane]:
    state = reduction.start
    for point in product(*(range(size.concrete()) for size in reduction.ranges)):
        state = reduction.step([integer(index) for index in point], state)
    return state


@frozen(eq=False)
class Abstracted:
    """A reduction, and the unknowns that stand for its last state."""

    reduction: Reduction
    identity: str
    lanes: Sequence[Lane]
    reveals_nan: bool


def abstracted(reduction: Reduction, identity: str, where: Sequence[Int], reveals_nan: bool) -> Abstracted:
    is_empty = any_of(size <= 0 for size in reduction.ranges)
    lanes = [
        ite(
            is_empty,
            start,
            opaque_lane(Key("reduction", identity, f"{number}.{where[0]}"), start.bits.width, *where[1:]),
        )
        for number, start in enumerate(reduction.start)
    ]
    return Abstracted(reduction, identity, lanes, reveals_nan)
