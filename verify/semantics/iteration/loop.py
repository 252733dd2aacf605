"""The loop that every op of scf, affine and cf comes down to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf

from attrs import frozen

from verify.base.int64 import INT64_MAX
from verify.ir.ssa import Operation
from verify.ir.types import Type
from verify.semantics.effects import State
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.linear import collected
from verify.smt.terms.values import TRUE, Bool, Int, IntLike, integer, ite
from verify.smt.terms.words import Word

Values = Sequence[Tensor]
COUNTER_OVERFLOWS = "its counter overflows"
_FEW = 256


@frozen(eq=False)
class Loop:
    """It carries some values, and the state, from each iteration to the next."""

    op: Operation
    inits: Values
    types: Sequence[Type]
    body: Callable[[Execution, Int, Values], Values]
    """From the number of an iteration, which counts from 0, and the carried values: the next ones."""
    count: Int | None = None
    """How many iterations it has. Otherwise `test` decides."""
    test: Callable[[Execution, Values], tuple[Bool, Values]] | None = None
    """Runs before each iteration and after the last. It gives whether to go on, and what the body or the op gets."""
    is_parallel: bool = False
    """Its iterations may run in any order, and a race among them is undefined."""
    stride: int = 1
    """The step of its counter, if that is constant. It only helps to guess how two loops line up."""
    axis: int = 0
    """Which of the op's loops it is."""


@frozen(eq=False)
class Snapshot:
    """A loop between two iterations."""

    values: Values
    state: State


@frozen(eq=False)
class Counter:
    """The values from `lower` to below `upper`, a positive `step` apart."""

    lower: Int
    upper: Int
    step: Int
    width: Int

    @staticmethod
    def checked(
        run: Execution, lower: Int, upper: Int, step: Int, width: Int, highest: IntLike, is_reached: Bool = TRUE
    ) -> Counter:
        """It counts without wrapping, so the value that ends the loop must be at most `highest` too."""
        run.undefined_if(step <= 0, "the step of a loop is not positive")
        counter = Counter(lower, upper, step.max(1), width)
        if (upper + step - 1 > highest).is_possible:
            passes_the_end = (upper > lower) & (lower + counter.count * counter.step > highest)
            run.undefined_if(is_reached & passes_the_end, COUNTER_OVERFLOWS)
        return counter

    @staticmethod
    def nest(run: Execution, axes: Iterable[tuple[Int, Int, Int]]) -> list[Counter]:
        """Of indices, from the bounds and the step of each. Inside an empty axis, no counter moves."""
        counters, is_reached = [], TRUE
        for lower, upper, step in axes:
            counters.append(Counter.checked(run, lower, upper, step, integer(64), INT64_MAX, is_reached))
            is_reached &= upper > lower
        return counters

    @property
    def count(self) -> Int:
        span = collected(self.upper - self.lower)
        if not self.step.is_constant:
            return ite(span > 0, (span - 1).max(0) // self.step + 1, integer(0))
        return ((span + self.step - 1) // self.step).max(0)

    @property
    def stride(self) -> int:
        return self.step.concrete() if self.step.is_constant else 1

    def value(self, iteration: Int) -> Tensor:
        """Clamped to the bounds, which changes nothing within the loop, and spares each use of it a modulus."""
        exact = self.lower + iteration * self.step
        if not self.step.is_constant:
            exact = exact.min(self.upper - 1)
        if self.upper.term.high < inf:
            exact = exact.min(int(self.upper.term.high) - 1)
        return Tensor.scalar(Lane(Word(self.width, exact)))


def static_count(loop: Loop) -> float:
    """The most iterations that it has, if that is fixed or small. Otherwise infinity."""
    count = loop.count
    return count.term.high if count is not None and (count.is_constant or count.term.high <= _FEW) else inf
