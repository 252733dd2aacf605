"""Relates a reduction of the source to one of the target, for any length."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from attrs import evolve

from verify.ir.elements import Element
from verify.semantics.lanes import refines
from verify.semantics.reductions import Abstracted, Reduction, abstracted, unrolled
from verify.semantics.sides import Side
from verify.semantics.tensors import Lane, Position, Shape, opaque_lane
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, all_of, integer, unknown_bool, unknown_int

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


def _grouped(whole: Abstracted, size: int, side: Side) -> Abstracted:
    """The same reduction, with a step for each run of `size` of its own."""
    inner, [length] = whole.reduction, whole.reduction.ranges

    def step(point: Sequence[Int], old: Sequence[Lane]) -> Sequence[Lane]:
        first = point[0] * size
        count = integer(size) if length.is_constant and length.concrete() % size == 0 else (length - first).min(size)
        return _part(
            whole, Reduction([count], inner.elements, old, lambda at, now: inner.step([first + at[0]], now)), side
        )

    return evolve(whole, reduction=Reduction([((length + size - 1) // size).max(0)], inner.elements, inner.start, step))


def _nested(whole: Abstracted, side: Side) -> Abstracted:
    """The same reduction, with a step for each iteration of its outermost loop."""
    inner = whole.reduction

    def step(point: Sequence[Int], old: Sequence[Lane]) -> Sequence[Lane]:
        return _part(
            whole,
            Reduction(inner.ranges[1:], inner.elements, old, lambda at, now: inner.step([*point, *at], now)),
            side,
        )

    return evolve(whole, reduction=Reduction(inner.ranges[:1], inner.elements, inner.start, step))


def _part(whole: Abstracted, reduction: Reduction, side: Side) -> Sequence[Lane]:
    if (
        all(size.is_constant for size in reduction.ranges)
        and prod(map(Int.concrete, reduction.ranges)) <= side.world.mode.unrolls
    ):
        return unrolled(reduction)
    part = abstracted(reduction, f"part {side.world.next_serial()}", [integer(0)], whole.reveals_nan)
    side.note_reduction(part)
    return part.lanes


def _aligned(own: Abstracted, other: Abstracted, side: Side) -> Abstracted:
    """`own`, cut up as the loop that gives `other` is."""
    a, b = own.reduction, other.reduction
    if b.stride is None:
        return own
    own = _nested(own, side) if len(a.ranges) > 1 else own
    size, rest = divmod(b.stride, a.stride or 1)
    if size == 1 and a.ranges[0].is_constant and b.ranges[0].is_constant and b.ranges[0] > 0:
        size = -(-a.ranges[0].concrete() // b.ranges[0].concrete())
    return (
        _grouped(own, size, side)
        if size > 1 and not rest and (a.ranges[0] == b.ranges[0]).term is not TRUE.term
        else own
    )


def _pairs(old: Sequence[Abstracted], new: Sequence[Abstracted], every: bool) -> Iterator[tuple[Abstracted, ...]]:
    shared = {each.identity for each in old} & {each.identity for each in new}
    old, new = ([each for each in side if every or each.identity not in shared] for side in (old, new))
    for a, b in zip(old, new, strict=True) if len(old) == len(new) and not every else product(old, new):
        alike = len(a.lanes) == len(b.lanes) and all(map(Element.equals, a.reduction.elements, b.reduction.elements))
        if alike and a.identity != b.identity:
            yield a, b


def inductions(source: Side, target: Side, formula: Term) -> list[Term]:
    """Facts about the reductions in `formula`. A step may read further reductions, which are related in turn."""
    if not (source.reductions and target.reductions):
        return []
    facts: list[Term] = []
    related: set[tuple[Abstracted, ...]] = set()
    pending, seen = [formula], set[Term]()
    for term in pending:
        unknowns = [each for each in t.subterms(term) if each.op == "apply" and each not in seen]
        seen.update(unknowns)
        old, new = ({*filter(None, map(side.reduction_giving, unknowns))} for side in (source, target))
        before, after = (
            [each for each in side.reductions if each in own] for side, own in ((source, old), (target, new))
        )
        for a, b in _pairs(before, after, source.world.mode.relates_all_reductions):
            if (a, b) not in related and len(related) < _MAX_PAIRS:
                related.add((a, b))
                facts.append(_induction(_aligned(a, b, source), _aligned(b, a, target), str(len(facts))).term)
                pending.append(facts[-1])
    return facts
