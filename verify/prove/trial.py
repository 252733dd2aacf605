"""One run of a problem: along one path, or on one input."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Generic, Self

from verify.base.context import Verifying, entered, verifying
from verify.base.errors import Location
from verify.base.faults import Fault, oblige
from verify.base.needs import Need
from verify.base.oddities import noted_oddities
from verify.prove.breakage import Breakage, breakage
from verify.prove.oracle import SolverOracle
from verify.prove.problem import Problem, S
from verify.prove.sweeping import Sweep
from verify.semantics.comparison import Comparison
from verify.semantics.mode import Mode
from verify.semantics.refinement import Violation
from verify.semantics.scopes import NoProof
from verify.semantics.sides import World
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import ExplorationError, PathEnds, Run, Step, TooLarge, current, resumed
from verify.smt.terms.values import BoolLike, given, is_under_binder, unconditionally

_SOURCE_IS_DEFINED = "the source is defined"
Examine = Callable[[Comparison], Any]


def assume_defined(is_defined: BoolLike) -> None:
    given(is_defined, _SOURCE_IS_DEFINED)


def is_about_definedness(step: Step) -> bool:
    return step.note is _SOURCE_IS_DEFINED


def oblige_refinement(comparison: Comparison) -> dict[Step, Violation]:
    """Makes each claim of refinement an obligation of the path, and gives what each such step rules out."""
    assume_defined(comparison.is_defined)
    ruled_out = {}
    for violation in comparison.violations():
        oblige(Fault.MISCOMPILE, ~violation.happens, violation.claim)
        ruled_out[current().steps[-1]] = violation
    return ruled_out


class Trial(Generic[S]):
    """Calling it makes the run. An exception ends only its own path, and counts only if that is feasible."""

    def __init__(
        self, problem: Problem[S], examine: Examine | None = oblige_refinement, mode: Mode | None = None
    ) -> None:
        """Without `examine`, the two sides are built and not run."""
        self._problem, self._examine, self._mode = problem, examine, mode or Mode()
        self.context, self.statement = problem.workspace(), problem.statement()
        self.context.assume_source_defined = self._assume_source_defined
        self._is_running_source = False
        self.comparison: Comparison | None = None
        self.seen: Any = None
        """What `examine` has made of the comparison."""
        self.breakage: Breakage | None = None
        self.no_proof: NoProof | None = None
        self.world: World | None = None
        self.fired = False
        """The rewrite applied, and the run reached its end."""
        self.run: Run | None = None

    def __call__(self) -> Self:
        self.run = current()
        try:
            with entered(self.context), self._problem.running():
                sides = self.statement.sides()
                if sides is not None and self._examine is not None:
                    self.world = world = World(sides.matching, self._mode, Sweep() if self._mode.sweeps else None)
                    self.comparison = Comparison(
                        sides.source,
                        sides.target,
                        world,
                        sides.is_observed,
                        None if self._problem.has_open_types else SolverOracle,
                    )
                    self.seen = self._examine(self.comparison)
                self.fired = self.statement.has_fired
        except PathEnds:
            pass
        except NoProof as error:
            self.no_proof = error
        except (ExplorationError, TooLarge):
            raise
        except Exception as error:
            self.breakage = breakage(error, self._problem.location)
        return self

    def _assume_source_defined(self, site: Location | None, claim: str) -> None:
        if self._problem.sought and (site, claim) not in self._problem.sought:
            return
        # The meaning of a user's op has obligations of its own.
        if not self._is_running_source and self.comparison is None and not is_under_binder():
            self._is_running_source = True
            with unconditionally():
                assume_defined(~self.statement.source_is_undefined())
            self._is_running_source = False

    @contextmanager
    def reopened(self) -> Iterator[None]:
        """Inside, its IR can be looked at."""
        assert self.run is not None
        with resumed(self.run), entered(self.context), self._problem.running(), verifying(Verifying.TARGET):
            yield

    @cached_property
    def oddities(self) -> dict[Need, Term]:
        """When its input has each need."""
        with self.reopened():
            return {need: holds.term for need, holds in noted_oddities().items() if holds.is_possible}

    def avoids(self, needs: Collection[Need]) -> Term:
        return t.and_(*(t.not_(holds) for need, holds in self.oddities.items() if need in needs))
