"""Picks the way in which a loop is worked out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.ir.ssa import Operation
from verify.semantics.execution import Execution
from verify.semantics.iteration.closed_forms import ClosedLoop
from verify.semantics.iteration.frames import GOES_ON, Iteration
from verify.semantics.iteration.loop import Counter, Loop, Snapshot, Values, static_count
from verify.semantics.iteration.races import race_between_any
from verify.semantics.iteration.simulation import follow
from verify.semantics.iteration.summaries import Summary
from verify.semantics.iteration.unrolling import unroll
from verify.semantics.scopes import NoProof, Purpose
from verify.semantics.tensors import Tensor
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.values import Int, is_concrete

SEVERAL_ITERATIONS = "in a rule, a loop that may have more than one iteration has no model"
_MAX_TESTS = 1_000
"""A run is given up once a loop without a count has come this far, since it may be endless."""


def _unroll_limit(run: Execution, loop: Loop) -> int | None:
    """None if the loop is not to be written out."""
    mode, most = run.mode, loop.count.term.high if loop.count is not None else None
    if mode.is_on_inputs or is_concrete():
        if most is not None and most > mode.max_steps:
            raise TooLarge
        return min(mode.max_steps, _MAX_TESTS) if most is None else int(most)
    if most is not None and most <= 1:
        return int(most)
    # Iterations that carry values may not be put in one order on behalf of the target.
    if loop.is_parallel and loop.inits and not run.is_source and mode.inputs is None:
        return None
    if most is not None and most * run.scope.copies <= mode.copies:
        return int(most)
    if not mode.trips or loop.count is None:
        return mode.trips or None
    if mode.seeks:
        if loop.count.is_constant:
            raise TooLarge
        return mode.trips
    bounds = (1, mode.trips) if not loop.count.is_constant and run.scope.purpose is Purpose.PROOF else ()
    return next((bound for bound in bounds if run.world.proves(run.path.implies(loop.count <= bound))), None)


def _adopt(run: Execution, iteration: Iteration) -> None:
    """What an arbitrary iteration does counts for the run around it."""
    if iteration.scope.hazards is not run.scope.hazards:
        run.scope.hazards.extend(iteration.scope.hazards)
    if run.scope.footprints is not None:
        run.scope.footprints.extend(iteration.footprints)


def _closed(summary: Summary) -> Snapshot | None:
    run, closed = summary.run, ClosedLoop(summary)
    if run.scope.purpose is Purpose.PROOF and closed.parts is not None and (iteration := closed.planned()):
        _adopt(run, iteration)
        run.world.note_iteration(run.is_source, summary.number, summary.count)
    return closed.end()


def _on_its_own(summary: Summary) -> Snapshot:
    """A loop of the target that follows none of the source's. It must at least be defined, whatever its state."""
    run, loop = summary.run, summary.loop
    if summary.changes.makes_calls:
        raise run.world.mismatch or NoProof(
            f"{loop.op.name} has effects, and follows no loop of the source", loop.op.name
        )
    run.world.note_iteration(False, summary.number, summary.count)
    iteration = summary.step(summary.number, summary.before(summary.number), summary.is_within, hazards=[])
    if loop.is_parallel:
        races = race_between_any(iteration.footprints, summary.number, run.iteration_support)
        if summary.open_places or not run.world.proves(~races):
            raise NoProof(f"{loop.op.name} was not shown to be free of races", loop.op.name)
    run.world.unrelated.add(loop.op.name)
    _adopt(run, iteration)
    return summary.after(summary.count)


def _summarised(run: Execution, loop: Loop) -> tuple[Snapshot, bool]:
    """With whether its last test is known to end it."""
    summary, scope = Summary(run, loop), run.scope
    if scope.purpose is not Purpose.PROBE and run.mode.closes_loops and (end := _closed(summary)):
        return end, False
    if scope.purpose is not Purpose.PROOF or run.is_source:
        scope.summaries.append(summary)
        if scope.purpose is Purpose.PROOF:
            _adopt(run, summary.arbitrary_step)
            run.world.note_iteration(True, summary.number, summary.count)
        return summary.after(summary.count), True
    if (followed := follow(summary)) is None:
        return _on_its_own(summary), False
    _adopt(run, followed.iteration)
    scope.progress.pop(followed.source, None)
    scope.progress[followed.source] = followed.progress
    return followed.end, True


def run_loop(run: Execution, loop: Loop) -> Values:
    """What the loop carries at its end or, if it has a test, what that passes on last."""
    run.world.has_loops = True
    if (limit := _unroll_limit(run, loop)) is not None:
        return unroll(run, loop, limit)
    if ir_context().has_open_types:
        raise Unsupported(SEVERAL_ITERATIONS, loop.op.name)
    run.world.is_abstract = True
    count = static_count(loop)
    run.world.counts.append((count, count * run.scope.runs))
    end, is_ended = _summarised(run, loop)
    run.state = end.state
    if loop.test is None:
        return end.values
    ir_context().note_bound("loops", "one without effects is taken to end")
    frame = run.frame(run.scope.named(f"exit {run.world.next_serial()}"))
    frame.state = run.state
    goes_on, results = loop.test(frame, end.values)
    run.state = frame.state
    if is_ended or goes_on.is_constant:
        # For the source this is a fact about its trip count, and for the target, which has taken that count, a claim.
        # A loop that has no way out is never taken to end.
        run.undefined_if(goes_on, GOES_ON)
    return results


def run_parallel_nest(
    run: Execution,
    op: Operation,
    counters: Sequence[Counter],
    inits: Values,
    body: Callable[[Execution, Values, Values], Values],
) -> list[Tensor]:
    """`body` is given the value of each counter, and the carried values. Those are the results of `op`."""

    def nest(frame: Execution, indices: Values, values: Values) -> Values:
        if (axis := len(indices)) == len(counters):
            return body(frame, indices, values)
        counter, types = counters[axis], [value.type for value in op.results]

        def step(inner: Execution, number: Int, carried: Values) -> Values:
            return nest(inner, [*indices, counter.value(number)], carried)

        return run_loop(frame, Loop(op, values, types, step, counter.count, None, True, counter.stride, axis))

    return list(nest(run, [], inits))
