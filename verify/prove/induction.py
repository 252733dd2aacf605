"""Relates a reduction of the source to one of the target, for any length."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verify.ir.elements import Element
from verify.semantics.lanes import refines
from verify.semantics.reductions import Abstracted, Reduction
from verify.semantics.tensors import Lane, Position, Shape, opaque_lane
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, all_of, unknown_bool, unknown_int

_MAX_PAIRS = 48


def _points(a: Reduction, b: Reduction, name: str) -> tuple[Bool, Bool, Sequence[Int], Sequence[Int]]:
    """Whether they have as many steps, whether an arbitrary one is among those, and its indices in each."""

    def index(loop: int, size: Int) -> Int:
        return unknown_int(Key("step", name, str(loop)), role=Role.POSITION, low=0, high=max(size.term.high - 1, 0))

    pairs = list(zip(a.ranges, b.ranges, strict=False))
    if len(a.ranges) == len(b.ranges) and all((x == y).is_possible for x, y in pairs):
        point = [index(loop, size) for loop, size in enumerate(a.ranges)]
        inside = all_of(at < size for at, size in zip(point, a.ranges, strict=True))
        return all_of(x == y for x, y in pairs), inside, point, point
    first, second = Shape.of(a.ranges), Shape.of(b.ranges)
    offset = index(0, first.count)
    position = Position(offset=offset)
    indices = position.coordinates_in(first), position.coordinates_in(second)
    return first.count == second.count, offset < first.count, *indices


def _induction(source: Abstracted, target: Abstracted, name: str) -> Bool:
    """Its unknowns are free, so a proof covers the step, if any, at which the two part ways."""
    a, b, exactly = source.reduction, target.reduction, source.reveals_nan or target.reveals_nan

    def refine(old: Sequence[Lane], new: Sequence[Lane]) -> Bool:
        return all_of(refines(*lanes, exactly) for lanes in zip(old, new, a.elements, strict=True))

    same_length, inside, first, second = _points(a, b, name)
    # Neither the bits of poison nor a NaN's that nothing reveals matter, so the two states can share theirs.
    old = [opaque_lane(Key("state", name, str(number)), each.width) for number, each in enumerate(a.elements)]
    new = [
        Lane(lane.bits, lane.poison & unknown_bool(Key("still poison", name, str(number)), role=Role.INTERNAL))
        for number, lane in enumerate(old)
    ]
    step = inside.implies(refine(a.step(first, old), b.step(second, new)))
    return (same_length & refine(a.start, b.start) & step).implies(refine(source.lanes, target.lanes))


def _pairs(old: Sequence[Abstracted], new: Sequence[Abstracted], every: bool) -> Iterator[tuple[Abstracted, ...]]:
    shared = {each.identity for each in old} & {each.identity for each in new}
    old, new = ([each for each in side if every or each.identity not in shared] for side in (old, new))
    for a, b in zip(old, new, strict=True) if len(old) == len(new) and not every else product(old, new):
        alike = len(a.lanes) == len(b.lanes) and all(map(Element.equals, a.reduction.elements, b.reduction.elements))
        if alike and a.identity != b.identity:
            yield a, b


def inductions(source: list[Abstracted], target: list[Abstracted], every: bool) -> list[Bool]:
    """Facts about the reductions. A step may read further reductions, which join the lists and are related in turn."""
    facts, pending = [], list(_pairs(source, target, every))
    for number, (a, b) in zip(range(_MAX_PAIRS), pending, strict=False):
        known = len(source), len(target)
        facts.append(_induction(a, b, str(number)))
        pending += _pairs(source[known[0] :], target[known[1] :], every)
    return facts
