"""One run of a Python function whose conditions are symbolic.

A run appends to a list of steps. With a model and no script it is concrete: every term is a constant, and no
solver is used.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum
from itertools import chain
from typing import Generic, TypeVar

from attrs import Factory, define, field, frozen

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Symbol

T = TypeVar("T")


class StepKind(Enum):
    """Why a condition is on a path."""

    GIVEN = "given"
    PREFERENCE = "preference"
    """It steers the search for an input, and rules none out. Quick proofs do without it."""
    BRANCH = "branch"
    CHECK = "check"
    """To be proved from the steps before it. The steps after it may assume it."""


@define(eq=False)
class Step:
    """A condition on a path. Its note says what it is about, for whoever made it."""

    kind: StepKind
    condition: Term
    note: object = None
    stated: Term = field(default=Factory(lambda step: step.condition, takes_self=True))
    """The condition as it was given. One that an earlier step has word for word becomes true."""

    @property
    def facts(self) -> Iterable[Term]:
        return () if self.kind is StepKind.PREFERENCE else t.conjuncts(self.condition)


def facts_of(steps: Sequence[Step]) -> dict[Term, None]:
    conditions = [step.condition for step in steps if step.kind is not StepKind.PREFERENCE]
    return dict.fromkeys(chain.from_iterable(map(t.conjuncts, conditions)))


class PathEnds(BaseException):
    """The steps so far cannot all hold. Not an `Exception`, so that explored code does not catch it."""


class ExplorationError(Exception):
    """The explored function does not end, or does not repeat itself."""


class UnboundedInteger(ExplorationError):
    """The explored function needs the very value of an integer that may be any of very many."""


class TooManyPaths(Exception):
    """The explored function has more paths than can be followed."""


class TooLarge(Exception):
    """A run on given inputs would take too many steps."""


class Script(ABC):
    """Decides the conditions of a run that are not constant."""

    @abstractmethod
    def compare(self, steps: list[Step]) -> None:
        """Hears of each new step."""

    @abstractmethod
    def decide(self, steps: list[Step], condition: Term) -> bool: ...

    @abstractmethod
    def proves(self, steps: list[Step], claim: Term, across_axes: bool) -> bool: ...

    @abstractmethod
    def may_hold(self, steps: list[Step], condition: Term) -> bool: ...

    @abstractmethod
    def paths(self, function: Callable[[], T], start: Run) -> Iterator[Path[T]]:
        """Those of `function`, each going on from the steps of `start`."""


class Run:
    """The state of the path that is being followed."""

    def __init__(
        self,
        model: Model | None = None,
        script: Script | None = None,
        leaves_open: Callable[[Symbol], bool] | None = None,
    ) -> None:
        """`model` gives each unknown its value, but for those that `leaves_open` picks."""
        self.model, self._script, self.leaves_open = model, script, leaves_open
        self.is_concrete = model is not None and script is None
        self.steps: list[Step] = []
        self.context = t.TRUE
        """The condition under which the code now running really runs."""
        self.known: dict[Term, Term] = {}
        """For some terms, one that the steps so far make equal, and that is constant or small."""
        self.skips_checks = False
        """For a trial of some code that is then run again in full."""

    def continued(self, script: Script | None) -> Run:
        """A run that goes on from here, and leaves this one as it is."""
        run = Run(self.model, script, self.leaves_open)
        run.steps, run.context, run.known = list(self.steps), self.context, dict(self.known)
        return run

    def side_paths(self, function: Callable[[], T]) -> list[Path[T | None]]:
        """The paths of `function` from here, each with its own steps alone. One that ends early has no result."""

        def guarded() -> T | None:
            with suppress(PathEnds):
                return function()
            return None

        paths = self._script.paths(guarded, self) if self._script else [followed(self.continued(None), guarded)]
        return [Path(path.steps[len(self.steps) :], path.result) for path in paths]

    def record(self, kind: StepKind, condition: Term, note: object = None) -> None:
        stated, condition = condition, self.known.get(condition, condition)
        if self.skips_checks if kind is StepKind.CHECK else condition is t.TRUE:
            return
        self.steps.append(Step(kind, condition, note, stated))
        if self._script:
            self._script.compare(self.steps)
        if condition is t.FALSE:
            raise PathEnds
        for fact in () if condition is t.TRUE else (condition, *t.conjuncts(condition)):
            self.known[fact] = t.TRUE
            self.known[t.not_(fact)] = t.FALSE
            if fact.op == "eq":
                self._narrow(*fact.args)
                self._narrow(*reversed(fact.args))
            elif fact.op == "le" and fact.args[1].high <= t.EXPANSION_LIMIT < fact.args[0].high:
                self._narrow(fact.args[0], t.minimum(fact.args[0], t.const(int(fact.args[1].high))))

    def _narrow(self, term: Term, equal: Term) -> None:
        old, new = self.known.get(term, term), self.known.get(equal, equal)
        if old.op != "const" and (new.op == "const" or new.high <= t.EXPANSION_LIMIT < old.high):
            self.known[term] = new

    def decide(self, condition: Term) -> bool:
        condition = self.known.get(condition, condition)
        if condition.op == "const":
            return condition is t.TRUE
        if self._script is None:
            raise ExplorationError("a concrete run depends on an unknown that is left open")
        outcome = self._script.decide(self.steps, condition)
        self.record(StepKind.BRANCH, condition if outcome else t.not_(condition))
        return outcome

    def proves(self, claim: Term, across_axes: bool) -> bool:
        """True only if the steps so far imply `claim`."""
        if claim.op == "const" or self._script is None:
            return claim is t.TRUE
        return self._script.proves(self.steps, claim, across_axes)

    def may_hold(self, condition: Term) -> bool:
        """False only if the steps so far rule `condition` out."""
        if condition.op == "const" or self._script is None:
            return condition is t.TRUE
        return self._script.may_hold(self.steps, condition)


_current: ContextVar[Run] = ContextVar("run")


def current() -> Run:
    try:
        return _current.get()
    except LookupError:
        raise ExplorationError("IR exists only while a rule runs; move this into the rule") from None


@frozen
class Path(Generic[T]):
    """The steps of a run, and what it gave."""

    steps: list[Step]
    result: T


@contextmanager
def resumed(run: Run) -> Iterator[None]:
    token = _current.set(run)
    try:
        yield
    finally:
        _current.reset(token)


def followed(run: Run, function: Callable[[], T]) -> Path[T]:
    """`function` must catch `PathEnds`."""
    with resumed(run):
        return Path(run.steps, function())


def run_concretely(function: Callable[[], T], model: Model) -> Path[T]:
    return followed(Run(model), function)


def feasible(steps: Sequence[Step]) -> Term:
    return t.and_(*(fact for step in steps for fact in t.conjuncts(step.condition)))
