"""Works out what a loop nest gives, in one of three ways.

A concrete nest is run. One whose maps and body are known is taken an element at a time. Any other has unknown
results, except that it gives those of an earlier nest if the two start alike and agree at an arbitrary iteration. That
is induction, so it holds for any sizes.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import SAME_NESTS
from verify.base.unknowns import key_of
from verify.semantics.execution import Execution
from verify.semantics.known_nests import by_element
from verify.semantics.loop_nest import LoopNest
from verify.semantics.tensors import ZERO, Lane, Position, Tensor, opaque_lane, product_of
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import (
    MAX_CONCRETE_POINTS,
    Bool,
    all_of,
    any_of,
    context,
    integer,
    is_concrete,
    is_provable,
    ite,
    only_if,
    unknown_bool,
    unknown_int,
)


@frozen(eq=False)
class _Outcome:
    nest: LoopNest
    undefined: Bool
    results: list[Tensor]


def run_nest(run: Execution, nest: LoopNest) -> list[Tensor]:
    if run.runs_late:
        raise Unsupported("a structured op inside the body of another")
    earlier_nests = run.world.opaque_nests
    if is_concrete():
        outcome = _iterated(nest)
    elif (
        not earlier_nests
        and nest.has_known_body
        and all(access.map.is_known for access in (*nest.inputs, *nest.outputs))
    ):
        return by_element(run, nest)
    else:
        outcome = _abstracted(nest)
        for earlier in earlier_nests:
            outcome = _related(earlier, outcome)
        earlier_nests.append(outcome)
    run.undefined_if(outcome.undefined, "an iteration is out of bounds or undefined")
    return outcome.results


def _iterated(nest: LoopNest) -> _Outcome:
    if product_of(nest.ranges) > MAX_CONCRETE_POINTS:
        raise TooLarge
    written: list[dict[int, Lane]] = [{} for _ in nest.inits]

    def reader(init: Tensor, lanes: dict[int, Lane]) -> Callable[[Position], Lane]:
        return lambda position: lanes.get(position.offset_in(init.shape).term.param) or init.at(position)

    results = [Tensor(init.shape, reader(init, lanes)) for init, lanes in zip(nest.inits, written, strict=True)]
    for point in product(*(range(size.term.param) for size in nest.ranges)):
        indices = [integer(index) for index in point]
        offsets = nest.offsets(indices)
        old = [result.at(Position(offset=offset)) for result, offset in zip(results, offsets, strict=True)]
        undefined, new = nest.body(indices, old)
        if nest.out_of_bounds(indices) | undefined:
            return _Outcome(nest, nest.contains(indices), results)
        for lanes, offset, lane in zip(written, offsets, new, strict=True):
            lanes[offset.term.param] = lane
    return _Outcome(nest, any_of(()), results)


def _abstracted(nest: LoopNest) -> _Outcome:
    def result(number: int, init: Tensor) -> Tensor:
        key, width = key_of(f"{nest.op.label}.{number}"), init.only.bits.width
        return Tensor(init.shape, lambda position: opaque_lane(key, width, position.offset_in(init.shape)))

    # The corners add nothing to the unknown, but steer a search for inputs away from undefined ones.
    corners = ([ZERO] * len(nest.ranges), [size - 1 for size in nest.ranges])
    stray = any_of(nest.contains(corner) & nest.out_of_bounds(corner) for corner in corners)
    undefined = stray.shown_as(f"out_of_bounds({nest.op.label})") | unknown_bool(
        Key("undefined", nest.op.label), role=Role.INTERNAL
    )
    return _Outcome(nest, undefined, [result(number, init) for number, init in enumerate(nest.inits)])


def _related(earlier: _Outcome, later: _Outcome) -> _Outcome:
    if len(earlier.results) != len(later.results) or len(earlier.nest.ranges) != len(later.nest.ranges):
        return later
    refines = _refines(earlier.nest, later.nest) & ~earlier.undefined
    if is_provable(refines):
        ir_context().note_lemma(context().implies(refines), SAME_NESTS)
        return earlier
    results = [
        Tensor(own.shape, ite(refines, theirs, own).at)
        for theirs, own in zip(earlier.results, later.results, strict=True)
    ]
    return _Outcome(later.nest, ~refines & later.undefined, results)


def _refines(a: LoopNest, b: LoopNest) -> Bool:
    """Its unknowns are free, so a proof covers the iteration, if any, at which the nests part ways."""
    pair = f"{a.op.label},{b.op.label}"
    indices = [unknown_int(Key(f"i{loop}", pair), role=Role.POSITION, low=0) for loop in range(len(a.ranges))]
    same_loops = all_of(x == y for x, y in zip(a.ranges, b.ranges, strict=True))
    same_order = all_of(y.implies(x) for x, y in zip(a.parallel, b.parallel, strict=True))
    same_start, old = [], []
    for number, (x, y) in enumerate(zip(a.inits, b.inits, strict=True)):
        probe = Position(offset=unknown_int(Key(f"offset{number}", pair), role=Role.POSITION, low=0))
        first, second = x.at(probe), y.at(probe)
        same_start.append(
            x.shape.equals(y.shape) & (first.bits.width == second.bits.width) & first.is_identical_to(second)
        )
        old.append(opaque_lane(Key(f"old{number}", pair), first.bits.width))
    with only_if(a.contains(indices)):
        (a_undefined, a_new), (b_undefined, b_new) = a.body(indices, old), b.body(indices, old)
    same_step = (
        ~b_undefined
        & ~b.out_of_bounds(indices)
        & all_of(x == y for x, y in zip(a.offsets(indices), b.offsets(indices), strict=True))
        & all_of(x.is_identical_to(y) for x, y in zip(a_new, b_new, strict=True))
    )
    defined_step = a.contains(indices) & ~a_undefined & ~a.out_of_bounds(indices)
    return (
        same_loops.shown_as(f"same_loop_ranges({pair})")
        & same_order.shown_as(f"no_new_parallel_loop({pair})")
        & all_of(same_start).shown_as(f"same_inits({pair})")
        & defined_step.implies(same_step).shown_as(f"same_update_at_each_iteration({pair})")
    )
