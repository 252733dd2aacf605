"""Reductions of any length. Each is an unknown, and induction relates one of the source to one of the target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from attrs import frozen

from verify.ir.elements import Element
from verify.ir.function import Fold
from verify.prove.functions.lanes import refines
from verify.semantics.tensors import Lane, Position, Shape, opaque_lane
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, all_of, any_of, integer, ite, unknown_bool, unknown_int

_MAX_PAIRS = 48


def unrolled(fold: Fold) -> Sequence[Lane]:
    state = fold.start
    for point in product(*(range(size.concrete()) for size in fold.ranges)):
        state = fold.step([integer(index) for index in point], state)
    return state


@frozen(eq=False)
class Abstracted:
    fold: Fold
    identity: str
    lanes: Sequence[Lane]
    reveals_nan: bool


def abstracted(fold: Fold, identity: str, where: Sequence[Int], reveals_nan: bool) -> Abstracted:
    is_empty = any_of(size <= 0 for size in fold.ranges)
    lanes = [
        ite(is_empty, start, opaque_lane(f"fold({identity}).{number}.{where[0]}", start.bits.width, *where[1:]))
        for number, start in enumerate(fold.start)
    ]
    return Abstracted(fold, identity, lanes, reveals_nan)


def _points(a: Fold, b: Fold, name: str) -> tuple[Bool, Bool, Sequence[Int], Sequence[Int]]:
    """Whether they have as many steps, whether an arbitrary one is among those, and its indices in each."""

    def index(loop: int, size: Int) -> Int:
        return unknown_int(f"step({name})[{loop}]", role=Role.POSITION, low=0, high=max(size.term.high - 1, 0))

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
    a, b, exactly = source.fold, target.fold, source.reveals_nan or target.reveals_nan

    def refine(old: Sequence[Lane], new: Sequence[Lane]) -> Bool:
        return all_of(refines(*lanes, exactly) for lanes in zip(old, new, a.elements, strict=True))

    same_length, inside, first, second = _points(a, b, name)
    # Neither the bits of poison nor a NaN's that nothing reveals matter, so the two states can share theirs.
    old = [opaque_lane(f"state({name}).{number}", each.width) for number, each in enumerate(a.elements)]
    new = [
        Lane(lane.bits, lane.poison & unknown_bool(f"still poison({name}).{number}", role=Role.INTERNAL))
        for number, lane in enumerate(old)
    ]
    step = inside.implies(refine(a.step(first, old), b.step(second, new)))
    return (same_length & refine(a.start, b.start) & step).implies(refine(source.lanes, target.lanes))


def _pairs(old: Sequence[Abstracted], new: Sequence[Abstracted], every: bool) -> Iterator[tuple[Abstracted, ...]]:
    shared = {each.identity for each in old} & {each.identity for each in new}
    old, new = ([each for each in side if every or each.identity not in shared] for side in (old, new))
    for a, b in zip(old, new, strict=True) if len(old) == len(new) and not every else product(old, new):
        alike = len(a.lanes) == len(b.lanes) and all(map(Element.equals, a.fold.elements, b.fold.elements))
        if alike and a.identity != b.identity:
            yield a, b


def inductions(source: list[Abstracted], target: list[Abstracted], every: bool) -> list[Bool]:
    """Facts about the folds. A step may read further folds, which are appended to the lists and related in turn."""
    facts, pending = [], list(_pairs(source, target, every))
    for number, (a, b) in zip(range(_MAX_PAIRS), pending, strict=False):
        known = len(source), len(target)
        facts.append(_induction(a, b, str(number)))
        pending += _pairs(source[known[0] :], target[known[1] :], every)
    return facts
