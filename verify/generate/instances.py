"""Seeded valid instances of any op. Few that are drawn blindly are valid, so the solver mends them."""

from __future__ import annotations

import random
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice

from verify.base.context import entered
from verify.base.errors import Unsupported
from verify.base.releases import Release, on_release, release_in
from verify.base.unknowns import Unknown
from verify.dialects import registry
from verify.generate.random_inputs import RandomModel
from verify.ir.ssa import Workspace, workspace
from verify.semantics.execution import lone_run
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.search import Stage, restricted
from verify.smt.solvers.shrink import smallest_model
from verify.smt.solvers.solver import Answer, IncrementalSolver
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import PathEnds, feasible
from verify.smt.terms.symbols import Role, Symbol
from verify.smt.terms.values import given
from verify.smt.theories.bounded import Flattened, flattened
from verify.smt.theories.smtlib import IntegerWriter
from verify.symbolic.source import Fresh, assume_valid

MAX_RANK = 3
_LIMITS = {
    Role.ODDITY: (0, 1),
    Role.CHOICE: (0, 63),
    Role.RANK: (0, 2 * MAX_RANK),
    Role.SIZE: (0, 6),
    Role.NUMBER: (-2, 6),
    Role.POSITION: (0, 3),
    Role.BITS: (-2, 6),
}
_WISHES = {
    Role.WIDTH: [32],
    Role.RANK: [0, 1, 2, 2, 2, 3, 3],
    Role.SIZE: [0, 1, 1, 2, 2, 2, 3, 3, 4, 6],
    Role.FLAG: [0, 0, 1],
}
_MAX_PATHS = 400
_EFFORT = 20_000_000
_KEPT_SOLVERS = 24
"""Each holds about 20 MB."""


def small_workspace() -> Workspace:
    """The one in which an instance is made from its model."""
    return Workspace(registry=registry(), max_rank=MAX_RANK)


@cache
def _formulas(name: str, release: Release, defined: bool) -> list[Term]:
    def run() -> bool:
        with entered(small_workspace()), suppress(PathEnds, Unsupported):
            given(release_in([release]))
            op = workspace().root = registry()[name].arbitrary(Fresh())
            assume_valid(op)
            if defined:
                execution = lone_run()
                execution.run(op)
                given(~execution.undefined)
            return True
        return False

    paths = islice(Explorer(lambda *_: False).paths(run), _MAX_PATHS)
    formulas = (on_release(feasible(path.steps), release) for path in paths if path.result)
    return [formula for formula in formulas if formula is not t.FALSE]


def _solver(formula: Term) -> IncrementalSolver:
    solver = IncrementalSolver(IntegerWriter(nonlinear=True), _EFFORT)
    solver.add(formula)
    return solver


@lru_cache(_KEPT_SOLVERS)
def _problem(formula: Term) -> tuple[Flattened, IncrementalSolver]:
    problem = flattened(restricted(formula, Stage(_LIMITS, (32, 64, 1))))
    return problem, _solver(problem.formula)


def _wish(symbol: Symbol, rng: random.Random, defined: bool) -> int:
    if symbol.role is Role.UNUSUAL:
        # Elements of two types are seldom valid, and an `output_shape` that disagrees with its type is undefined.
        return int(symbol.key.path not in (("element", "output_shape") if defined else ("element",)))
    if symbol.role is Role.SIZE and defined:
        return rng.choice([1, 2, 2, 3])
    if symbol.role is Role.ODDITY or symbol.key.kind in (Unknown.FAMILY, Unknown.ENCODING):
        return 0
    return rng.choice(_WISHES.get(symbol.role, [-1, 0, 0, 1, 1, 1, 2, 2, 3]))


@cache
def valid_model(
    name: str, release: Release, seed: int, defined: bool = False, static: bool = False
) -> RandomModel | None:
    """With `defined`, running the op is defined too. None if the path that the seed picks has no such instance."""
    rng = random.Random(f"{name} {seed}")
    problem, solver = _problem(rng.choice(_formulas(name, release, defined)))
    wishes = [
        t.eq(
            variable,
            (t.truth if variable.is_bool else t.const)(0 if static and symbol.is_bool else _wish(symbol, rng, defined)),
        )
        for variable, (symbol, _) in problem.applications.items()
        if symbol.role < Role.INTERNAL
    ]
    while (answer := solver.satisfiable(wishes)) is Answer.UNSAT and (blamed := solver.conflict(wishes)):
        del wishes[rng.choice(blamed)]
    found = smallest_model(_solver(t.and_(problem.formula, *wishes)), problem) if answer is Answer.SAT else None
    return RandomModel(found.values, seed=seed).on(release) if found else None
