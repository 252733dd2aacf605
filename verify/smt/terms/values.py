"""Terms with Python's operators. Using a `Bool` in an `if`, or an `Int` as an index, forks the path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from math import inf
from typing import Any, Protocol, Self, TypeVar

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import ExplorationError, StepKind, TooLarge, UnboundedInteger, current
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain, Key, Role, Symbol

MAX_ENUMERATED = 64
"""`Int.concrete` forks on at most this many values."""

_ONE_TEST = 4
"""The weight of `x != 0`."""
_YES, _NO = t.TRUE, t.FALSE

MAX_CONCRETE_POINTS = 1 << 16
_EXPANSION_ON_INPUTS = 1024
"""Where the inputs are given, a quantifier over up to this many points is written out."""


class Mergeable(Protocol):
    """A value that `ite` can choose between without a fork."""

    def merge(self, condition: Bool, other: Any) -> Any:
        """`self` where `condition` holds and `other` elsewhere, without forking."""


M = TypeVar("M", bound=Mergeable)


class _Wrapper(Symbolic):
    __slots__ = ("term",)

    def __init__(self, term: Term) -> None:
        self.term = term

    @property
    def is_constant(self) -> bool:
        return self.term.op == "const"

    def merge(self, condition: Bool, other: Self) -> Self:
        return type(self)(t.ite(condition.term, self.term, other.term))

    def simplified(self) -> Self:
        """A constant or smaller term that is equal on this path, if one is known."""
        known = None if self.term.op == "const" else current().known.get(self.term)
        return self if known is None else type(self)(known)

    def specialised(self) -> Self:
        """With each unknown that this path has fixed put in. `simplified` looks only at the whole."""
        known = current().known
        fixed = {each: known[each] for each in t.notable(self.term) if each in known and known[each].op == "const"}
        return type(self)(t.substitute(self.term, fixed)) if fixed else self

    def shown_as(self, template: str, *args: _Wrapper) -> Self:
        """Names a compound term for people who read formulas. `{}` stands for each argument."""
        term = self.term
        if term.label is not None or term.weight <= _ONE_TEST or term.op == "apply":
            # What has shrunk to one test is that test, whoever else makes it.
            return self
        # An argument that held the term itself would be printed for ever.
        if all(arg.term.weight < term.weight for arg in args):
            t.set_label(term, template, tuple(arg.term for arg in args))
        return self


class Bool(_Wrapper):
    """A condition that may be unknown. `&`, `|` and `~` build a formula, while `and`, `or` and `not` fork."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return self.term is t.TRUE if self.term.op == "const" else current().decide(self.term)

    @property
    def is_possible(self) -> bool:
        """Whether it is anything but the constant false."""
        return self.term is not t.FALSE

    # Most conditions of a run are constant, and all those of a concrete one, so these look for that first.
    def __invert__(self) -> Bool:
        term = self.term
        return FALSE if term is _YES else TRUE if term is _NO else Bool(t.not_(term))

    def __and__(self, other: BoolLike) -> Bool:
        other = other if type(other) is Bool else boolean(other)
        a, b = self.term, other.term
        return other if a is _YES or b is _NO else self if b is _YES or a is _NO else Bool(t.and_(a, b))

    def __or__(self, other: BoolLike) -> Bool:
        other = other if type(other) is Bool else boolean(other)
        a, b = self.term, other.term
        return other if a is _NO or b is _YES else self if b is _NO or a is _YES else Bool(t.or_(a, b))

    def __eq__(self, other: BoolLike) -> Bool:  # type: ignore[override]
        return Bool(t.eq(self.term, boolean(other).term))

    def __ne__(self, other: BoolLike) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __rand__ = __and__
    __ror__ = __or__
    __xor__ = __ne__

    def implies(self, other: BoolLike) -> Bool:
        return boolean(other) if self.term is _YES else ~self | other


BoolLike = Bool | bool
TRUE, FALSE = Bool(t.TRUE), Bool(t.FALSE)


def boolean(value: BoolLike) -> Bool:
    if isinstance(value, Bool):
        return value
    if isinstance(value, bool):
        return TRUE if value else FALSE
    raise TypeError(f"expected a condition, got {type(value).__name__}")


def all_of(conditions: Iterable[BoolLike]) -> Bool:
    """Like `all`, without forking."""
    return Bool(t.and_(*[boolean(condition).term for condition in conditions]))


def any_of(conditions: Iterable[BoolLike]) -> Bool:
    """Like `any`, without forking."""
    return Bool(t.or_(*[boolean(condition).term for condition in conditions]))


class Int(_Wrapper):
    """A mathematical integer. `//` and `%` are Euclidean."""

    __slots__ = ()

    def __add__(self, other: IntLike) -> Int:
        return Int(t.add(self.term, _term(other)))

    def __sub__(self, other: IntLike) -> Int:
        return Int(t.sub(self.term, _term(other)))

    def __rsub__(self, other: IntLike) -> Int:
        return Int(t.sub(_term(other), self.term))

    def __mul__(self, other: IntLike) -> Int:
        return Int(t.mul(self.term, _term(other)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Int:
        return Int(t.neg(self.term))

    def __abs__(self) -> Int:
        return Int(t.maximum(self.term, t.neg(self.term))) if self.term.low < 0 else self

    def __floordiv__(self, other: IntLike) -> Int:
        return Int(t.div(self.term, _term(other)))

    def __mod__(self, other: IntLike) -> Int:
        return Int(t.mod(self.term, _term(other)))

    def __eq__(self, other: IntLike) -> Bool:  # type: ignore[override]
        own = self.term
        if type(other) is not Int and own.op == "const" and isinstance(other, int):
            return TRUE if own.param == other else FALSE
        return Bool(t.eq(own, _term(other)))

    def __ne__(self, other: IntLike) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def __le__(self, other: IntLike) -> Bool:
        return Bool(t.le(self.term, _term(other)))

    def __lt__(self, other: IntLike) -> Bool:
        return Bool(t.lt(self.term, _term(other)))

    def __ge__(self, other: IntLike) -> Bool:
        return Bool(t.le(_term(other), self.term))

    def __gt__(self, other: IntLike) -> Bool:
        return Bool(t.lt(_term(other), self.term))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __str__(self) -> str:
        return str(self.term.param) if self.is_constant else "?"

    def min(self, other: IntLike) -> Int:
        return Int(t.minimum(self.term, _term(other)))

    def max(self, other: IntLike) -> Int:
        return Int(t.maximum(self.term, _term(other)))

    def indexes(self, size: IntLike) -> Bool:
        return (self >= 0) & (self < size)

    def truncated_remainder(self, other: Int) -> Int:
        """With the sign of `self`, as in C++."""
        return ite(self >= 0, self % other, -(-self % other))

    def truncated_quotient(self, other: Int) -> Int:
        """Rounded toward zero, as in C++."""
        return ite(self >= 0, self // other, -(-self // other))

    def concrete(self) -> int:
        """Forks once for each possible value, the smallest in magnitude first."""
        if self.is_constant or (self := self.simplified()).is_constant:
            return int(self.term.param)
        for magnitude in range(MAX_ENUMERATED + 1):
            for value in dict.fromkeys((magnitude, -magnitude)):
                if self == value:
                    return value
        # The solver may have let a path through on which it has none of its values.
        given(self.term.low < -MAX_ENUMERATED or self.term.high > MAX_ENUMERATED)
        raise UnboundedInteger("a symbolic integer with no small bound is used as a Python integer")


IntLike = Int | int


def _term(value: IntLike) -> Term:
    if type(value) is Int:
        return value.term
    if isinstance(value, int):
        return t.const(int(value))
    raise TypeError(f"expected an integer, got {type(value).__name__}")


def integer(value: IntLike) -> Int:
    if type(value) is int:
        return Int(t.const(value))
    return value if type(value) is Int else Int(_term(value))


def pow2(exponent: IntLike) -> Int:
    return Int(t.pow2(_term(exponent)))


def ite(condition: Bool, then: M, otherwise: M) -> M:
    if condition.term.op == "const":
        return then if condition.term is _YES else otherwise
    merged: M = then if then is otherwise else then.merge(condition, otherwise)
    return merged


def _apply(symbol: Symbol, args: tuple[Int, ...]) -> Term:
    run, terms = current(), [arg.term for arg in args]
    if run.model is None or (run.leaves_open is not None and run.leaves_open(symbol)):
        return t.apply(symbol, *terms)
    return run.model.term(symbol, *terms)


def unknown_bool(key: Key, *args: Int, role: Role = Role.FLAG, domain: Domain | None = None) -> Bool:
    """The same key and arguments give the same unknown."""
    return Bool(_apply(Symbol(key, role, True, 0, 1, domain), args))


def unknown_int(
    key: Key, *args: Int, role: Role, low: float = -inf, high: float = inf, domain: Domain | None = None
) -> Int:
    return Int(_apply(Symbol(key, role, False, low, high, domain), args))


def is_concrete() -> bool:
    return current().is_concrete


def given(fact: BoolLike, note: object = None) -> None:
    """States what is true of the unknowns, wherever the code that made them runs."""
    current().record(StepKind.GIVEN, boolean(fact).term, note)


def prefer(wish: Bool) -> None:
    """`wish` must be true of any input, for some value of an unknown that nothing else reads.

    A concrete run ends unless its model gives that value, so the neighbours of a usual input are usual too.
    """
    current().record(StepKind.PREFERENCE, wish.term)


AXIOM = "it defines an unknown function"
"""The note of a fact that is true whatever the unknowns in its arguments are."""


def given_when_needed(fact: Bool, note: object = None) -> None:
    """Like `given`, for a large fact that few proofs use. The quick ones do without it, which only adds inputs."""
    current().record(StepKind.PREFERENCE, fact.term, note)


def assume(condition: BoolLike, note: object = None) -> None:
    run, holds = current(), boolean(condition)
    if holds.term is not _YES:
        run.record(StepKind.GIVEN, Bool(run.context).implies(holds).term, note)


def check(condition: BoolLike, note: object) -> None:
    current().record(StepKind.CHECK, context().implies(condition).term, note)


def is_provable(claim: Bool, across_axes: bool = False) -> bool:
    """Whether a quick proof shows that `claim` holds in this context. A meaning may then take a shortcut.

    With `across_axes` it uses what is known of every axis of a type, in the place of what is known of every element.
    """
    return current().proves(context().implies(claim).term, across_axes)


def defined(key: Key, value: Int, low: float = -inf) -> Int:
    """A name for `value`, raised to `low` if it is below.

    What is proved without looking behind the name carries over to paths that define it differently.
    """
    value = value if low == -inf else value.max(int(low))
    if value.is_constant:
        return value
    variable = unknown_int(key, role=Role.DEFINED, low=low)
    current().record(StepKind.GIVEN, t.predicate("eq", (variable.term, value.term)))
    return variable


def context() -> Bool:
    return Bool(current().context)


class _InContext:
    """A class, since it is entered very often and a generator costs more."""

    __slots__ = ("_condition", "_outer", "_run")

    def __init__(self, condition: Bool) -> None:
        self._condition = condition

    def __enter__(self) -> None:
        self._run = run = current()
        self._outer, run.context = run.context, self._condition.term

    def __exit__(self, *_: object) -> None:
        self._run.context = self._outer


def only_if(condition: Bool) -> AbstractContextManager[None]:
    """What is assumed or checked inside applies only where `condition` holds."""
    return _InContext(context() & condition)


def unconditionally() -> AbstractContextManager[None]:
    """Suspends each enclosing `only_if`."""
    return _InContext(TRUE)


_open_binders: ContextVar[tuple[Domain, ...]] = ContextVar("binders", default=())


def is_under_binder() -> bool:
    return bool(_open_binders.get())


def _abstracted(domain: Domain, count: Int, body: Callable[[Int], _Wrapper]) -> tuple[Term, Term, Term]:
    run, outer = current(), _open_binders.get()
    variable = t.bound_variable(domain, outer.count(domain))
    token = _open_binders.set((*outer, domain))
    steps = len(run.steps)
    try:
        term = body(Int(variable)).term
    finally:
        _open_binders.reset(token)
    # A fact that does not speak of the point holds outside the test too.
    inside = (s for s in run.steps[steps:] if s.kind is not StepKind.GIVEN or variable in t.subterms(s.condition))
    if any(step.condition is not t.TRUE for step in inside):
        raise ExplorationError(f"a test of every {domain.value} must not branch or have preconditions")
    return variable, count.term, term


def _points(count: Int) -> Iterator[Int] | None:
    run = current()
    if run.is_concrete and count.term.high > MAX_CONCRETE_POINTS:
        raise TooLarge
    limit = _EXPANSION_ON_INPUTS if run.model is not None and count.is_constant else t.EXPANSION_LIMIT
    return map(integer, range(int(count.term.high))) if run.is_concrete or count.term.high <= limit else None


def forall(domain: Domain, count: Int, body: Callable[[Int], BoolLike]) -> Bool:
    """Whether `body` holds from 0 to below `count`."""
    count = count.simplified()
    points = _points(count)
    if points is None:
        return Bool(t.forall(*_abstracted(domain, count, lambda point: boolean(body(point)))))
    cases = []
    for point in points:
        with only_if(present := point < count):
            cases.append(present.implies(body(point)))
    return all_of(cases)


def exists(domain: Domain, count: Int, body: Callable[[Int], BoolLike]) -> Bool:
    return ~forall(domain, count, lambda point: ~boolean(body(point)))


def product(domain: Domain, count: Int, body: Callable[[Int], Int]) -> Int:
    count = count.simplified()
    points = _points(count)
    if points is None:
        return Int(t.product(*_abstracted(domain, count, body)))
    result = integer(1)
    # From the last factor, so that the product of a shape's sizes has its strides as subterms.
    for point in reversed(list(points)):
        result = ite(point < count, body(point), integer(1)) * result
    return result


def merged_over_paths(test: Callable[[], Bool]) -> Bool:
    """What `test` gives, as one condition however it forks. It must change nothing."""
    run, answers = current(), []
    for path in run.side_paths(test):
        taken = t.TRUE
        for step in path.steps:
            if step.kind is StepKind.BRANCH:
                taken = t.and_(taken, step.condition)
            else:
                run.record(step.kind, t.implies(taken, step.condition), step.note)
        answers.append(FALSE if path.result is None else Bool(taken) & path.result)
    return any_of(answers)
