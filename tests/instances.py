"""Seeded random instances of an op. Few that are drawn blindly are valid, so the solver mends them."""

import random
from contextlib import contextmanager
from functools import cache

from support import RandomModel

from verify.base.context import Context, entered
from verify.base.releases import ordinal
from verify.dialects import registry
from verify.prove.goals import feasible, on_release
from verify.semantics.execution import Execution
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.search import Stage, restricted
from verify.smt.solvers.shrink import smallest_model
from verify.smt.solvers.solver import Answer, IncrementalSolver
from verify.smt.terms import dag as t
from verify.smt.terms.paths import PathEnds
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import given
from verify.smt.theories.bounded import flattened
from verify.smt.theories.smtlib import IntegerWriter
from verify.symbolic.source import Fresh, assume_valid

MAX_RANK = 3
LIMITS = {
    Role.ODDITY: (0, 1),
    Role.CHOICE: (0, 15),
    Role.RANK: (0, 2 * MAX_RANK),
    Role.SIZE: (0, 6),
    Role.NUMBER: (-2, 6),
    Role.POSITION: (0, 3),
    Role.BITS: (-2, 6),
}
WISHES = {Role.RANK: [0, 1, 2, 2, 2, 3, 3], Role.SIZE: [0, 1, 1, 2, 2, 2, 3, 3, 4, 6], Role.FLAG: [0, 0, 1]}


@contextmanager
def context():
    with entered(state := Context(registry(), MAX_RANK)):
        yield state


@cache
def _formulas(name, release, defined):
    def run():
        with context():
            try:
                op = registry()[name].arbitrary(Fresh())
                assume_valid(op)
                if defined:
                    execution = Execution()
                    execution.run(op)
                    given(~execution.undefined)
            except PathEnds:
                pass

    formulas = (on_release(feasible(path.steps), release) for path in Explorer(lambda *_: False).paths(run))
    return [formula for formula in formulas if formula is not t.FALSE]


def _solver(formula):
    solver = IncrementalSolver(IntegerWriter(nonlinear=True), 20_000_000)
    solver.add(formula)
    return solver


@cache
def _problem(formula):
    problem = flattened(restricted(formula, Stage(LIMITS, (32, 64))))
    return problem, _solver(problem.formula)


def _wish(symbol, rng, defined):
    if symbol.role is Role.UNUSUAL:
        return int(not symbol.name.endswith(("element)", "output_shape)") if defined else "element)"))
    if symbol.role is Role.SIZE and defined:
        return rng.choice([1, 2, 2, 3])
    if symbol.role is Role.ODDITY or symbol.name.startswith(("family", "encoding")):
        return 0
    return rng.choice(WISHES.get(symbol.role, [-1, 0, 0, 1, 1, 1, 2, 2, 3]))


@cache
def valid_model(name, release, seed, defined=False, static=False):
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
    if answer is not Answer.SAT:
        return None
    found = smallest_model(_solver(t.and_(problem.formula, *wishes)), problem)
    return found and RandomModel({**found.values, ("seed", ()): seed, ("release", ()): ordinal(release)})
