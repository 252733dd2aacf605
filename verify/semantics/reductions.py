"""Reductions of any length. A short one is written out, and any other is an unknown that induction relates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice, permutations, product
from random import Random
from typing import TypeVar

from attrs import frozen

from verify.base.context import ir_context
from verify.ir.elements import Element
from verify.semantics.lanes import refines
from verify.semantics.tensors import ZERO, Lane, opaque_lane
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Int, all_of, any_of, integer, is_concrete, ite

OTHER_ORDERS = 5
"""As many as three steps have."""

Step = TypeVar("Step")


@frozen(eq=False)
class Reduction:
    """Some elements that a loop nest updates, in lexicographic order."""

    ranges: Sequence[Int]
    elements: Sequence[Element]
    start: Sequence[Lane]
    step: Callable[[Sequence[Int], Sequence[Lane]], Sequence[Lane]]
    is_unordered: bool = False
    """Its op may take the steps in any order. A proof takes them in this one, and a refutation must hold in others."""
    stride: int | None = None
    """If it is one loop of a nest that a function spells out, the step of that loop."""


def in_order(steps: Sequence[Step], order: int) -> Sequence[Step]:
    """Order 0 is the given one, and 1 its reverse. The others are all that three steps have, or else random."""
    if order <= 1:
        return steps[::-1] if order else steps
    if len(steps) == 3:
        return next(islice(permutations(steps), order - 1, None))
    return Random(order).sample(steps, len(steps))


def unrolled(reduction: Reduction, order: int = 0) -> Sequence[Lane]:
    state, points = reduction.start, list(product(*(range(size.concrete()) for size in reduction.ranges)))
    for point in in_order(points, order):
        state = reduction.step([integer(index) for index in point], state)
    return state


def depends_on_order(reduction: Reduction, result: Sequence[Lane]) -> bool:
    """Of a reduction of constants."""
    orders = range(1, OTHER_ORDERS + 1)
    others = (zip(result, unrolled(reduction, order), reduction.elements, strict=True) for order in orders)
    return any((~refines(*each, exactly=False)).is_possible for other in others for each in other)


@frozen(eq=False)
class Abstracted:
    """A reduction, and the unknowns that stand for its last state."""

    reduction: Reduction
    identity: str
    lanes: Sequence[Lane]
    reveals_nan: bool
    unknowns: Sequence[Term]
    """Those within `lanes`."""


def abstracted(reduction: Reduction, identity: str, where: Sequence[Int], reveals_nan: bool) -> Abstracted:
    is_empty = any_of(size <= 0 for size in reduction.ranges)
    keys = (Key("reduction", identity, f"{number}.{where[0]}") for number in range(len(reduction.start)))
    last = [opaque_lane(key, start.bits.width, *where[1:]) for key, start in zip(keys, reduction.start, strict=True)]
    lanes = [ite(is_empty, start, own) for start, own in zip(reduction.start, last, strict=True)]
    unknowns = [term for lane in last for term in (lane.bits.raw.term, lane.poison.term)]
    return Abstracted(reduction, identity, lanes, reveals_nan, unknowns)


def exact_at_one_step(reduction: Reduction, lanes: Sequence[Lane]) -> Sequence[Lane]:
    """`lanes` is its last state. A rule's proof has no induction, and most folds are of a reduction with one step."""
    if not ir_context().has_open_types or is_concrete():
        return lanes
    has_one_step = all_of(size == 1 for size in reduction.ranges)
    first = reduction.step([ZERO] * len(reduction.ranges), reduction.start)
    return [ite(has_one_step, *pair) for pair in zip(first, lanes, strict=True)]
