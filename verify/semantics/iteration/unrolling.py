"""Writes a loop out, an iteration at a time."""

from __future__ import annotations

from attrs import evolve

from verify.semantics.effects import Footprint
from verify.semantics.execution import Execution
from verify.semantics.iteration.loop import Loop, Values
from verify.semantics.iteration.races import RACE, race_among
from verify.semantics.reductions import OTHER_ORDERS, in_order
from verify.semantics.scopes import Purpose
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.values import TRUE, Bool, integer, ite, only_if


class _Unrolling:
    def __init__(self, run: Execution, loop: Loop, limit: int) -> None:
        self._run, self._loop, self._limit = run, loop, limit
        self._is_watched = loop.is_parallel and limit > 1 and run.scope.purpose is Purpose.PROOF
        self.footprints: list[list[Footprint]] = []

    def frame(self, number: int) -> Execution:
        run, scope = self._run, self._run.scope
        run.side.count_step()
        if self._is_watched:
            self.footprints.append([])
            scope = evolve(scope, footprints=self.footprints[-1])
        if self._limit > 1 or self._loop.test is not None:
            scope = evolve(scope, name=f"{scope.name} {run.is_source} {run.site(self._loop.op)} {number}")
            scope = evolve(scope, iteration=(*scope.iteration, integer(number)), unrolled=(*scope.unrolled, number))
        frame = run.frame(evolve(scope, copies=scope.copies * max(self._limit, 1)))
        frame.state = run.state
        return frame

    def counted(self) -> Values:
        run, loop, limit = self._run, self._loop, self._limit
        assert loop.count is not None
        values, first = loop.inits, run.side.steps
        for done, number in enumerate(in_order(range(limit), run.mode.order * (loop.is_parallel and run.is_source))):
            # It gives up as soon as it can tell that it will not get to the end.
            if done and first + (run.side.steps - first) * limit // done > 2 * run.mode.max_steps:
                raise TooLarge
            frame, is_there = self.frame(number), loop.count > number
            with only_if(is_there):
                new = loop.body(frame, integer(number), values) if is_there.is_possible else values
            values, run.state = [ite(is_there, *pair) for pair in zip(new, values, strict=True)], frame.state
            if run.mode.is_on_inputs and run.side.is_undefined:
                break
        self.cut_off(loop.count > limit)
        return values

    def tested(self) -> Values:
        run, loop = self._run, self._loop
        assert loop.test is not None
        values, is_there, exits = loop.inits, TRUE, list[tuple[Bool, Values]]()
        for number in range(self._limit + 1):
            frame = self.frame(number)
            with only_if(is_there):
                goes_on, passed = loop.test(frame, values)
            exits.append((goes_on, passed))
            is_there &= goes_on & (not (run.mode.is_on_inputs and run.side.is_undefined))
            if is_there.is_possible and number < self._limit:
                with only_if(is_there):
                    values = loop.body(frame, integer(number), passed)
            run.state = frame.state
            if not is_there.is_possible:
                break
            exits = exits[:-1] if goes_on.is_constant and number < self._limit else exits
        self.cut_off(is_there)
        results = exits[-1][1]
        for goes_on, passed in reversed(exits[:-1]):
            results = [ite(goes_on, *pair) for pair in zip(results, passed, strict=True)]
        return results

    def cut_off(self, goes_further: Bool) -> None:
        run = self._run
        if goes_further.is_possible and run.scope.purpose is Purpose.PROOF:
            if goes_further.is_constant and run.path.is_constant:
                raise TooLarge
            # What the source does from here on is not known, so neither is whether that is defined.
            is_defined = ~run.undefined if run.is_source else TRUE
            run.world.cutoffs.append((run.is_source, run.path & goes_further & is_defined))


def unroll(run: Execution, loop: Loop, limit: int) -> Values:
    """Runs up to `limit` iterations. If it may have more, that is noted among the world's cutoffs."""
    unrolling, calls = _Unrolling(run, loop, limit), run.state.calls
    earlier = run.memory
    results = unrolling.counted() if loop.test is None else unrolling.tested()
    if unrolling.footprints:
        own = run.memory.born_since(earlier)
        shared = [
            [each for each in footprints if each.location.buffer not in own] for footprints in unrolling.footprints
        ]
        run.undefined_if(race_among(shared, run.iteration_support), RACE)
        if run.scope.footprints is not None:
            run.scope.footprints.extend(each for own in unrolling.footprints for each in own)
        # Calls in any order have no model. A proof may pick the source's order, but no one may pick the target's.
        if run.state.calls.term is not calls.term and (run.mode.is_on_inputs or not run.is_source):
            raise TooLarge
        run.side.other_orders = max(run.side.other_orders, OTHER_ORDERS if loop.inits else 1)
    return results
