"""Keeps a long function from becoming one large question.

An element of the target that refines one of the source is replaced by it, which can only make the target less defined.
What follows is then the same term on both sides. Trial values suggest the pairs, and each is proved from the few ops
that lead to it.
"""

from __future__ import annotations

import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from verify.ir.elements import Element
from verify.semantics.lanes import refines
from verify.semantics.tensors import Lane
from verify.smt.solvers.portfolio import QUICK, Question
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key, Role, Symbol
from verify.smt.terms.values import Bool
from verify.smt.terms.words import Word

_TRIALS = 3
_CANDIDATES = 2
DEPTHS = (2, 4, 10)
_MAX_MISSES = 24
"""In a row. What follows an element that differs seldom agrees again."""
_LEAVES = ("apply", "bound", *t.BINDERS)
_KEPT_BITS = t.const(256)


def _trial_value(term: Term, args: tuple[Term, ...], trial: int) -> Term:
    if term.op in _LEAVES:
        name = term.param.key if term.op == "apply" else term.op
        noise = zlib.crc32(f"{name} {[arg.param for arg in args]} {trial}".encode())
        if term.is_bool:
            return t.FALSE
        if term.op == "apply" and term.param.role in (Role.BITS, Role.INTERNAL) and term.low < 0:
            # As a float of any format, the second is of a moderate size.
            width = int(min(term.high, 1 << 64)).bit_length() + 1
            value = (noise % 13 + 2, (1 << width) // 4 + noise % (1 + (1 << width) // 128), noise * noise - (1 << 63))
            return t.swrap(t.const(width), t.const(value[trial]))
        return t.const(int(min(max(noise % 5 + 2, term.low), term.high)))
    value_term = t.rebuild(term, args)
    return value_term if value_term.is_bool else t.swrap(_KEPT_BITS, value_term)


def _leaves(root: Term, expanded: set[Term]) -> Iterator[Term]:
    seen, stack = set(), [root]
    while stack:
        if (term := stack.pop()) not in seen and term.op != "const":
            seen.add(term)
            if term in expanded:
                stack += term.args
            else:
                yield term


class Sweep:
    """The elements of the source in one run, by their values on some trial inputs."""

    def __init__(self) -> None:
        self._trials: list[dict[Term, Term]] = [{} for _ in range(_TRIALS)]
        self._lanes: list[tuple[Lane, Element]] = []
        self._places: dict[tuple[Term, Term], int] = {}
        self._by_signature: dict[object, list[int]] = defaultdict(list)
        self._bits: dict[tuple[Term, Term], Word] = {}
        self._last_match = self._misses = 0
        self._boundaries: set[Term] = set()
        self._answers: dict[Term, bool] = {}

    def noted(self, lane: Lane, element: Element) -> Lane:
        """One of the source. Its bits become those of an earlier one that always has the same."""
        own = lane.bits
        if (key := (own.raw.term, element.width.term)) not in self._bits:
            alike = (self._lanes[place][0].bits for place in self._alike(lane, element)[: -_CANDIDATES - 1 : -1])
            self._bits[key] = next((bits for bits in alike if self._holds(own.equals(bits))), own)
        lane = Lane(self._bits[key], lane.poison)
        if self._places.setdefault((lane.bits.raw.term, lane.poison.term), len(self._lanes)) == len(self._lanes):
            self._alike(lane, element).append(len(self._lanes))
            self._lanes.append((lane, element))
        self._boundaries.update((lane.bits.raw.term, lane.poison.term))
        return lane

    def matched(self, lane: Lane, element: Element, exactly: bool) -> Lane:
        """One of the target, or one of the source that it refines."""
        lane = Lane(self._bits.get((lane.bits.raw.term, element.width.term), lane.bits), lane.poison)
        if (place := self._places.get((lane.bits.raw.term, lane.poison.term))) is not None:
            self._last_match = place
            return lane
        alike = self._alike(lane, element) if self._misses < _MAX_MISSES else []
        start = max(min(bisect_left(alike, self._last_match), len(alike) - _CANDIDATES), 0)
        for place in alike[start : start + _CANDIDATES]:
            old = self._lanes[place][0]
            if self._holds(refines(old, lane, element, exactly)):
                self._last_match, self._misses = place, 0
                return old
            self._misses += 1
        self._boundaries.update((lane.bits.raw.term, lane.poison.term))
        return lane

    def _alike(self, lane: Lane, element: Element) -> list[int]:
        return self._by_signature[self._signature(lane, element)]

    def _holds(self, claim: Bool) -> bool:
        return any(self._is_impossible(self.cut(t.not_(claim.term), depth)) for depth in DEPTHS)

    def _is_impossible(self, formula: Term) -> bool:
        if formula not in self._answers:
            self._answers[formula] = Question(formula).is_impossible(QUICK)
        return self._answers[formula]

    def _signature(self, lane: Lane, element: Element) -> tuple[Term, ...]:
        root = lane.bits.raw.term
        for trial, values in enumerate(self._trials):
            stack = [root]
            while stack:
                term = stack.pop()
                args = () if term.op in t.BINDERS else term.args
                if missing := [arg for arg in args if arg not in values]:
                    stack += [term, *missing]
                elif term not in values:
                    values[term] = _trial_value(term, tuple([values[arg] for arg in args]), trial)
        width = element.width.term
        return element.family.term, width, *(t.wrap(width, values[root]) for values in self._trials)

    def cut(self, formula: Term, depth: int) -> Term:
        """With an unknown for each element of the source more than `depth` ops away. That only adds models."""
        expanded: set[Term] = set()
        frontier = [formula]
        for _ in range(depth + 1):
            stack, frontier = frontier, []
            while stack:
                term = stack.pop()
                if term not in expanded and term.op not in _LEAVES:
                    expanded.add(term)
                    for arg in term.args:
                        (frontier if arg in self._boundaries else stack).append(arg)
        leaves: dict[Term, Term] = {}
        for term in _leaves(formula, expanded):
            # Numbered as they are met, so that the same rewrite gives the same question wherever it is made.
            key = Key("cut", argument=str(len(leaves)))
            leaves[term] = t.apply(Symbol(key, Role.INTERNAL, term.is_bool, term.low, term.high))
        return t.substitute(formula, leaves)
