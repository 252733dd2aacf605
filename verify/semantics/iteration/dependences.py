"""Reads off the term of an element which elements of a loop's state it depends on, and which iteration writes it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from operator import or_
from typing import Any

from verify.semantics.sides import Side
from verify.semantics.strides import Coordinates, contains
from verify.semantics.tensors import Lane, opaque_lane
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.linear import NOTHING, Sum, as_sum
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, unknown_int

_MAX_GUESSES = 3

Read = tuple[Bool, Any, Coordinates]
"""A condition without which it has no bearing, a part of the state, and a place in that."""


def _guards(term: Term, state: int) -> Sequence[Term]:
    """For each argument, a condition without which it has no bearing on `term`."""
    if term.op == "ite":
        return t.TRUE, term.args[0], t.not_(term.args[0])
    if term.op not in ("and", "or"):
        return [t.TRUE] * len(term.args)
    others = (arg if term.op == "and" else t.not_(arg) for arg in term.args if not arg.support & state)
    return [t.and_(*others)] * len(term.args)


class Dependences:
    """For one loop. Any unknown that is given its `marker` may hide a read, unless it is a reduction."""

    def __init__(self, side: Side, marker: Int) -> None:
        self._side, self._marker = side, marker.term
        self._watched: dict[Key, tuple[Any, int]] = {}
        self.support = marker.term.support

    def watch(self, part: Any, sample: Lane, rank: int) -> None:
        """`sample` is an unknown whose last `rank` arguments are coordinates."""
        for term in (sample.bits.raw.term, sample.poison.term):
            if term.op == "apply":
                self._watched[term.param.key] = part, rank
                self.support |= t.apply(term.param._replace(role=Role.INTERNAL)).support

    def of(self, lane: Lane, when: Bool) -> list[Read] | None:
        """None if some are hidden."""
        reads: dict[tuple[Any, tuple[Term, ...]], list[Term]] = defaultdict(list)
        pending = [([lane.bits.raw.term, lane.poison.term], when.term)]
        for roots, condition in pending:
            reached: dict[Term, list[Term]] = defaultdict(list, {root: [condition] for root in roots})
            expanded: dict[Any, list[Term]] = defaultdict(list)
            for term in reversed(list(t.subterms(*roots, into_binders=True))):
                if not term.support & self.support:
                    continue
                here = t.or_(*reached[term])
                if term.op in t.BINDERS:
                    return None
                if term.op == "apply" and term.param.key in self._watched:
                    part, rank = self._watched[term.param.key]
                    reads[part, term.args[len(term.args) - rank :]].append(here)
                elif term.op == "apply" and self._marker in term.args:
                    if (reduction := self._side.reduction_giving(term)) is None:
                        return None
                    expanded[reduction].append(here)
                for arg, guard in zip(term.args, _guards(term, self.support), strict=True):
                    reached[arg].append(t.and_(here, guard))
            for abstracted, conditions in expanded.items():
                pending += self._inside(abstracted.reduction, t.or_(*conditions), str(len(pending)))
        return [(Bool(t.or_(*when)), part, list(map(Int, at))) for (part, at), when in reads.items()]

    def _inside(self, reduction: Any, condition: Term, name: str) -> Iterator[tuple[list[Term], Term]]:
        name = f"{name} {self._side.world.next_serial()}"
        point = [
            unknown_int(Key("step", name, str(loop)), role=Role.POSITION, low=0, high=max(size.term.high - 1, 0))
            for loop, size in enumerate(reduction.ranges)
        ]
        old = [opaque_lane(Key("state", name, str(n)), each.width) for n, each in enumerate(reduction.elements)]
        yield [*_terms(reduction.start), *(size.term for size in reduction.ranges)], condition
        yield _terms(reduction.step(point, old)), t.and_(condition, contains(reduction.ranges, point).term)


def _terms(lanes: Sequence[Lane]) -> list[Term]:
    return [term for lane in lanes for term in (lane.bits.raw.term, lane.poison.term)]


@cache
def _roughly(term: Term) -> Sum:
    """As if nothing wrapped, or reached the ends of its type. It is only for guessing."""
    if term.op in ("swrap", "wrap"):
        return _roughly(term.args[1])
    if term.op in ("min", "max") and term.args[1].op == "const" and abs(term.args[1].param) > 1 << 30:
        return _roughly(term.args[0])
    if term.op not in ("add", "mul", "const") or as_sum(term).factors == {term: 1}:
        return Sum({term: 1}, 0)
    total = Sum({}, as_sum(term).constant)
    for part, factor in as_sum(term).factors.items():
        total = total.plus(_roughly(part), factor)
    return total


def support_of(*numbers: Int) -> int:
    return reduce(or_, (each.term.support for each in numbers), 0)


def where_changed(old: Lane, new: Lane, varying: int) -> Bool:
    """A guess at a condition without which `new` is `old`. It mentions nothing that is `varying`."""

    def steady(condition: Term) -> Term:
        return t.and_(*(part for part in t.conjuncts(condition) if not part.support & varying))

    @cache
    def changes(term: Term) -> Term:
        if term is old.bits.raw.term or term.op != "ite":
            return t.truth(term is not old.bits.raw.term)
        condition, then, otherwise = term.args
        return t.or_(t.and_(steady(condition), changes(then)), t.and_(steady(t.not_(condition)), changes(otherwise)))

    return Bool(changes(new.bits.raw.term))


def owners(lane: Lane, point: Coordinates, number: Int, varying: int) -> list[tuple[int, Int, int]]:
    """Guesses: an axis, where the elements of iteration 0 start along it, and how many each iteration has."""
    found: dict[tuple[int, Term, int], None] = {}
    varying |= support_of(*point)
    for term in t.subterms(lane.bits.raw.term, lane.poison.term):
        if not term.support & number.term.support or term.op not in ("add", "eq", "le") or term.args[0].is_bool:
            continue
        total = _roughly(term) if term.op == "add" else _roughly(term.args[1]).plus(_roughly(term.args[0]), -1)
        for axis, coordinate in enumerate(point):
            if (sign := total.factors.get(coordinate.term)) in (1, -1):
                own = NOTHING.plus(total, sign)
                width = -own.factors.get(number.term, 0)
                start = Sum({coordinate.term: 1, number.term: -width}, 0).plus(own, -1).term
                if width > 0 and not start.support & varying:
                    found[axis, start, width] = None
    return [(axis, Int(start), width) for axis, start, width in list(found)[:_MAX_GUESSES]]
