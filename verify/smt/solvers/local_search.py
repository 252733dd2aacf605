"""Finds a model by changing a few values of an earlier one, which spares Z3 most questions whose answer is `sat`.

Neighbouring questions share nearly all their facts. For each fact that is false, the value that it needs is passed
down its term until an unknown can take it, as in the propagation-based search of Niemetz, Preiner and Biere. A model is
given only once every fact evaluates to true. A failure means nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import inf

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.evaluation import TooLargeToEvaluate, Valuation, instance
from verify.smt.terms.models import Point
from verify.smt.terms.symbols import favourites
from verify.smt.theories.bounded import is_definition

Goal = tuple[Term, float, float]
"""A term, and the least and the greatest value that would do for it."""
Move = tuple[Term, int]
"""A new value for an unknown."""

_MAX_MOVES, _MAX_SETBACKS = 80, 8
"""For one question. A setback is a move after which the first false fact comes no later than before."""
_MAX_TRIES, _MAX_VISITS = 6, 400
"""For one move: of new values, and of the subterms on the way to them."""
_SIMPLE = 30
"""The weight of a fact about one unknown that no move may break."""


def _being(term: Term, value: float) -> Goal:
    return term, value, value


def _factor(term: Term, other: int, low: float, high: float) -> Goal:
    """For `term * other` to lie in the range."""
    if other < 0:
        other, low, high = -other, -high, -low
    return term, low if low == -inf else -(-low // other), high if high == inf else high // other


def _of_comparison(term: Term, holds: bool, of: Callable[[Term], int]) -> Iterator[Goal]:
    *_, a, b = term.args
    x, y = of(a), of(b)
    if term.op == "le":
        yield from ((a, -inf, y), (b, x, inf)) if holds else ((a, y + 1, inf), (b, -inf, x - 1))
    elif holds:
        yield from (_being(b, x), _being(a, y))
    else:
        yield from ((b, x + 1, inf), (a, y + 1, inf), (b, -inf, x - 1), (a, -inf, y - 1))


def _of_arithmetic(term: Term, low: float, high: float, of: Callable[[Term], int]) -> Iterator[Goal]:
    op, args = term.op, term.args
    if op in ("add", "mul", "min", "max"):
        for own, other in (args, args[::-1]):
            if op == "add":
                yield own, low - of(other), high - of(other)
            elif op != "mul":
                yield own, low, high
            else:
                yield _factor(own, of(other), low, high) if of(other) else (other, 1, inf)
        if op == "mul":
            yield from (_being(arg, 1) for arg in args)
    elif op == "div" and (divisor := of(args[1])) > 0:
        yield from ((args[0], low * divisor, high * divisor + divisor - 1), _being(args[1], 1))
    elif op in ("wrap", "swrap"):
        yield from ((args[1], low, high), (args[0], of(args[0]) + 1, inf))
    elif op == "pow2":
        yield (args[0], of(args[0]) + 1, inf) if of(term) < low else (args[0], -inf, of(args[0]) - 1)
    else:
        # These have no simple inverse, but most of them pass an operand through when the other is 0, 1 or -1.
        yield from ((arg, low, high) for arg in args)
        yield from (_being(arg, value) for value in (1, 0, -1) for arg in args)


def _subgoals(term: Term, low: float, high: float, valuation: Valuation) -> Iterator[Goal]:
    """Each would bring `term` nearer to the range. The likeliest come first."""
    op, args, of = term.op, term.args, valuation.of
    if op == "not":
        yield _being(args[0], 1 - low)
    elif op in ("and", "or"):
        wrong = [arg for arg in args if of(arg) != low]
        needs_all = (op == "and") == bool(low)
        yield from (_being(arg, low) for arg in (wrong[:1] if needs_all else wrong))
    elif op in ("eq", "le", "congruent"):
        yield from _of_comparison(term, bool(low), of)
    elif op == "ite":
        taken, other = args[1:] if of(args[0]) else args[:0:-1]
        goals = [(taken, low, high), _being(args[0], not of(args[0]))]
        yield from goals[::-1] if low <= of(other) <= high else goals[: 1 + (other.low <= high and low <= other.high)]
    elif op in t.BINDERS:
        points = valuation.points(term)
        if op == "forall" and low:
            first = next(point for point in points if not of(instance(term, point)))
            yield from (_being(instance(term, first), 1), (args[1], 0, first))
        else:
            yield from ((instance(term, point), low, high) for point in points[:2])
            yield from ((args[1], len(points) + 1, inf), _being(args[1], 0))
    elif op == "apply":
        yield valuation.definitions[term], low, high
    else:
        yield from _of_arithmetic(term, low, high, of)


def _choices(unknown: Term, low: float, high: float, now: int) -> Iterator[int]:
    liked = (value for value in favourites(unknown.param) if low <= value <= high)
    nearest = int(min(max(now, low), high))
    yield from dict.fromkeys((*liked, nearest, int(min(max(2 * nearest - now, low), high))))


def _moves(fact: Term, valuation: Valuation) -> Iterator[Move]:
    """Depth first."""
    pending, seen = [iter([_being(fact, 1)])], set[Goal]()
    while pending and len(seen) < _MAX_VISITS:
        if (goal := next(pending[-1], None)) is None:
            pending.pop()
            continue
        term, low, high = goal[0], max(goal[1], goal[0].low), min(goal[2], goal[0].high)
        if low > high or goal in seen or low <= (now := valuation.of(term)) <= high:
            continue
        seen.add(goal)
        if term.op == "apply" and term not in valuation.definitions:
            yield from ((term, value) for value in _choices(term, low, high, now))
        else:
            pending.append(_subgoals(term, low, high, valuation))


class _Repair:
    """Mends the first false fact again and again, and never returns to a value that it has left."""

    def __init__(self, facts: Sequence[Term]) -> None:
        self._facts = facts
        self._left: set[tuple[Point, int]] = set()
        self._domains: dict[int, list[Term]] = defaultdict(list)
        for fact in facts:
            if fact.weight <= _SIMPLE:
                self._domains[fact.support].append(fact)

    def _first_false(self, valuation: Valuation) -> int:
        for place, holds in enumerate(map(valuation.of, self._facts)):
            if not holds:
                return place
        return len(self._facts)

    def _neighbours(self, fact: Term, old: Valuation) -> Iterator[tuple[int, Valuation, Term]]:
        """Each with its first false fact, and the unknown that it has changed."""
        for unknown, value in _moves(fact, old):
            point = old.point(unknown)
            probe, domain = Valuation({**old.values, point: value}, {}), self._domains.get(unknown.support, ())
            with suppress(TooLargeToEvaluate):
                if (point, value) not in self._left and all(probe.of(each) or not old.of(each) for each in domain):
                    new = old.assigning(unknown, value)
                    yield self._first_false(new), new, unknown

    def run(self, valuation: Valuation) -> Valuation | None:
        place, setbacks = self._first_false(valuation), 0
        for _ in range(_MAX_MOVES):
            if place == len(self._facts):
                return valuation
            best = None
            for neighbour in islice(self._neighbours(self._facts[place], valuation), _MAX_TRIES):
                best = neighbour if best is None or neighbour[0] > best[0] else best
                if best[0] > place:
                    break
            if best is None or (setbacks := setbacks + (best[0] <= place)) > _MAX_SETBACKS:
                break
            self._left.add((valuation.point(best[2]), valuation.of(best[2])))
            place, valuation, _ = best
        return None


class LocalSearch:
    """Each search starts from the last model that it found."""

    def __init__(self) -> None:
        self._last = Valuation({}, {})

    def model(self, goal: Term, facts: Iterable[Term] = ()) -> Valuation | None:
        """Of both. `goal` is mended first, and should be what the last question did not have."""
        ordered = [*t.conjuncts(goal), *facts]
        definitions: dict[Term, Term] = {}
        named = 0
        for fact in filter(is_definition, ordered):
            name, value = fact.args
            # A name that is already in use stays an unknown, so that no definition goes round in a circle.
            if not name.support & (named := named | value.support):
                definitions[name], named = value, named | name.support
        with suppress(TooLargeToEvaluate):
            if found := _Repair(ordered).run(self._last.defining(definitions)):
                self._last = found
                return found
        return None
