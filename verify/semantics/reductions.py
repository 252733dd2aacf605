"""Reductions of any length. A short one is written out, and any other is an unknown that induction relates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from random import Random

from attrs import frozen

from verify.ir.elements import Element
from verify.semantics.lanes import refines
from verify.semantics.tensors import Lane, opaque_lane
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Int, any_of, integer, ite

_SHUFFLES = range(1, 5)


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


def unrolled(reduction: Reduction, shuffle: int = 0) -> Sequence[Lane]:
    """A `shuffle` other than 0 picks another order: first the reverse, and then random ones."""
    state, points = reduction.start, list(product(*(range(size.concrete()) for size in reduction.ranges)))
    if shuffle:
        points = points[::-1] if shuffle == 1 else Random(shuffle).sample(points, len(points))
    for point in points:
        state = reduction.step([integer(index) for index in point], state)
    return state


def depends_on_order(reduction: Reduction, result: Sequence[Lane]) -> bool:
    """Of a reduction of constants."""
    others = (zip(result, unrolled(reduction, shuffle), reduction.elements, strict=True) for shuffle in _SHUFFLES)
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
