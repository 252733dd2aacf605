"""Looks for a model among small inputs first, with true arithmetic. What it finds is only a candidate."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from attrs import astuple, evolve, frozen

from verify.smt.solvers.float_search import float_candidate, float_operators
from verify.smt.solvers.shrink import smallest_model
from verify.smt.solvers.solver import LINEAR, Answer, IncrementalSolver
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import uses_floats
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Role
from verify.smt.theories.bits import BITWISE
from verify.smt.theories.bitvectors import BitVectorWriter, NotFinite
from verify.smt.theories.boundaries import at_boundaries
from verify.smt.theories.bounded import Flattened, flattened, linearised, narrowed, unrolled, with_widths, without_names
from verify.smt.theories.smtlib import IntegerWriter, is_nonlinear

_EFFORT, _EFFORT_PER_AXIS = 20_000_000, 1_000_000


@frozen(eq=False)
class Stage:
    """One attempt of the search, with a range for each role of unknown."""

    limits: Mapping[Role, tuple[int, int]]
    widths: tuple[int, ...] = ()
    """If given, only these are tried, and over integers. Otherwise the search uses bit-vectors."""
    rounds: bool = True
    """Whether floats are rounded in the IEEE theory. Otherwise the cheaper lemmas stand in for it."""
    effort: int = _EFFORT
    boundaries: bool = False
    """Whether only the boundary values of machine integers are tried."""
    is_about_floats: bool = False
    """Whether it works out a sum of floats even where nothing else looks inside one."""

    def is_like(self, other: Stage) -> bool:
        """Whether they differ in nothing but their effort."""
        return astuple(evolve(self, effort=other.effort)) == astuple(other)


Stages = Callable[[Term], tuple[Stage, ...]]


def _limits(rank: int, size: int, width: int) -> dict[Role, tuple[int, int]]:
    return {
        Role.ODDITY: (0, 3),
        Role.CHOICE: (0, 63),
        Role.RANK: (0, rank),
        Role.WIDTH: (0, width),
        Role.SIZE: (0, size),
        Role.NUMBER: (-size, 2 * size),
        Role.POSITION: (0, min(size**rank, 15)),
        Role.INTERNAL: (-8, 7),
    }


_USUAL_WIDTHS = (8, 32, 16, 64)
_SMALL_VALUES = Stage(_limits(rank=2, size=3, width=64) | {Role.BITS: (-3, 6)}, _USUAL_WIDTHS)
_SMALL_BYTES = Stage(_SMALL_VALUES.limits, (8,))
_BYTES = Stage(_limits(rank=2, size=3, width=16))
_NARROW = Stage(_limits(rank=1, size=2, width=8))
_BOUNDARIES = Stage(_limits(rank=1, size=2, width=64), (8,), boundaries=True)
_ANY_VALUES = Stage(_limits(rank=2, size=3, width=64))
_HIGH_RANK = Stage(_limits(rank=8, size=3, width=64) | {Role.BITS: (-3, 6)}, _USUAL_WIDTHS)
# Each lane of a constant may need a circuit of its own.
_FEW_FLOATS = Stage(_limits(rank=1, size=2, width=64))
_UNROUNDED = Stage(_FEW_FLOATS.limits, rounds=False)
_ONE_AXIS = Stage({**_SMALL_VALUES.limits, Role.RANK: (0, 1)}, _USUAL_WIDTHS)
_LARGE_SIZES = tuple(Stage({Role.RANK: (0, rank), Role.WIDTH: (0, 64)}, (*_USUAL_WIDTHS, 1)) for rank in (1, 2, 8))
_LARGE_FORMULA, _TERMS_PER_EFFORT = 500, 1200

_WIDE = Stage(_limits(rank=8, size=6, width=128))


def has_numbers(*formulas: Term) -> bool:
    """Whether they speak of attributes that are numbers, as the ops on shapes have."""
    return any(term.op == "apply" and term.param.role is Role.NUMBER for term in t.notable(*formulas))


def _is_large(formula: Term) -> bool:
    return not uses_floats(formula) and (has_numbers(formula) or t.size(formula) > _LARGE_FORMULA)


def is_size(term: Term) -> bool:
    return term.op == "apply" and term.param.role in (Role.SIZE, Role.NUMBER)


def is_nonlinear_in_bits(term: Term) -> bool:
    return is_nonlinear(term) and any(map(t.is_bits, t.notable(term)))


def quick_stages(formula: Term) -> tuple[Stage, ...]:
    """Those worth trying before a thorough attempt at a proof."""
    if uses_floats(formula):
        # The circuits of arithmetic are far larger than those of conversions.
        has_arithmetic = float_operators(formula) & {"add", "multiply", "divide"}
        return (_UNROUNDED, _FEW_FLOATS) if has_arithmetic else (_FEW_FLOATS,)
    if _is_large(formula):
        usual = [_ONE_AXIS, _SMALL_VALUES, _LARGE_SIZES[0], _HIGH_RANK, _LARGE_SIZES[1]]
        stages = [evolve(stage, limits={**stage.limits, Role.UNUSUAL: (0, 0)}) for stage in usual]
        # To give up on a stage that has a model costs all the later ones, so a larger formula gets more effort.
        per_axis = _EFFORT_PER_AXIS * min(t.size(formula) // _TERMS_PER_EFFORT or 1, 4)
        return tuple(
            evolve(stage, effort=per_axis * min(stage.limits[Role.RANK][1], 4)) for stage in (*stages, _SMALL_VALUES)
        )
    if any(map(is_nonlinear_in_bits, t.notable(formula))):
        # Showing that a 64-bit product or quotient has no fault takes a bit-vector solver far too long.
        any_width = any(term.op == "apply" and term.param.role is Role.WIDTH for term in t.notable(formula))
        return (_SMALL_BYTES, _BOUNDARIES, _NARROW, _SMALL_VALUES) if any_width else (_SMALL_VALUES, _BOUNDARIES)
    return _SMALL_VALUES, _BYTES, _ANY_VALUES, _HIGH_RANK


def brief_stages(count: int, effort: int, formula: Term) -> tuple[Stage, ...]:
    """For a search that can only add to a refutation: the first few of the quick ones, with less effort."""
    return tuple(evolve(stage, effort=min(stage.effort, effort)) for stage in quick_stages(formula)[:count])


def last_stages(formula: Term) -> tuple[Stage, ...]:
    """Those for a formula that no proof has ruled out."""
    if not uses_floats(formula) and "add" in float_operators(formula):
        return (*_last_stages(formula), evolve(_FEW_FLOATS, is_about_floats=True))
    return _last_stages(formula)


def _last_stages(formula: Term) -> tuple[Stage, ...]:
    if _is_large(formula):
        return _SMALL_VALUES, _LARGE_SIZES[1], _HIGH_RANK, _ANY_VALUES, _WIDE, _LARGE_SIZES[2]
    return _ANY_VALUES, _LARGE_SIZES[1], _WIDE, _LARGE_SIZES[2]


def positive_stages(_: Term) -> tuple[Stage, ...]:
    """Every element is small and positive, which bounds each width or shift that is worked out from one."""
    return (Stage({**_SMALL_VALUES.limits, Role.BITS: (1, 3)}, (8,)),)


def restricted(formula: Term, stage: Stage) -> Term:
    formula = narrowed(without_names(formula), stage.limits)
    return linearised(unrolled(with_widths(formula, stage.widths) if stage.widths else formula))


def _solvers(formula: Term, stage: Stage, is_about_sizes: bool) -> Iterator[IncrementalSolver]:
    """Each is for when the one before gives up."""
    terms = t.notable(formula)
    is_linear = not any(map(is_nonlinear, terms))
    # Z3 may never return from nonlinear integers, so they are left for sizes that no bit-vector holds cheaply.
    needs_bits = any(term.op in BITWISE for term in terms) or (Role.SIZE in stage.limits and not is_linear)
    if stage.widths and is_about_sizes and not needs_bits:
        for logic in (LINEAR, None) if is_linear else (None,):
            yield IncrementalSolver(IntegerWriter(nonlinear=True), stage.effort, logic)
    else:
        yield IncrementalSolver(BitVectorWriter(), stage.effort, "QF_BV")


def _solved(
    formula: Term, stage: Stage, finish: Callable[[IncrementalSolver, Flattened], Model | None]
) -> Model | Answer:
    """`finish` gets a solver that has found a model."""
    # Sizes, which may be the 64-bit dynamic marker, are cheaper as integers. Elements are cheaper as bit-vectors.
    is_about_sizes = Role.SIZE not in stage.limits or any(map(is_size, t.notable(formula)))
    formula = restricted(formula, stage)
    if stage.is_about_floats or uses_floats(formula):
        return float_candidate(formula, stage.rounds, stage.limits[Role.WIDTH][1], stage.effort) or Answer.UNSAT
    problem = flattened(formula)
    if problem.formula is t.FALSE:
        return Answer.UNSAT
    with suppress(NotFinite):
        for solver in _solvers(problem.formula, stage, is_about_sizes):
            solver.add(at_boundaries(problem) if stage.boundaries else problem.formula)
            if solver.satisfiable(()) is Answer.SAT and (found := finish(solver, problem)):
                return found
            if not solver.ever_gave_up:
                return Answer.UNSAT
    return Answer.UNKNOWN


def candidate(formula: Term, stage: Stage) -> Model | None:
    found = _solved(formula, stage, smallest_model)
    return found if isinstance(found, Model) else None


def has_candidate(formula: Term, stage: Stage) -> Answer:
    """It spares the search for the smallest. An answer of `unsat` is no proof, since the stage leaves inputs out."""
    found = _solved(formula, stage, lambda *_: Model())
    return Answer.SAT if isinstance(found, Model) else found
