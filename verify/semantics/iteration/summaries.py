"""A loop that is not run. Its state after each number of iterations is an unknown function of that number."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from verify.semantics.effects import State
from verify.semantics.execution import Execution
from verify.semantics.iteration.frames import Iteration, arbitrary_iteration, inner_scope, iterate, overwritten
from verify.semantics.iteration.loop import Loop, Snapshot, static_count
from verify.semantics.iteration.probing import changes_of
from verify.semantics.scopes import Scope
from verify.semantics.tensors import Tensor
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, context, ite, unknown_int


class Summary:
    """The true states are among those that the unknowns allow, so whatever follows from them holds of the loop."""

    def __init__(self, run: Execution, loop: Loop) -> None:
        self.run, self.loop, self.name = run, loop, f"loop {run.world.next_serial()}"
        self.path, self._context = run.path, context()
        unknown = unknown_int(Key("trip count", self.name), *run.scope.arguments, role=Role.INTERNAL, low=0)
        self.count = unknown if loop.count is None else loop.count
        self.changes = changes_of(run, loop, self.count)
        self.start = Snapshot(loop.inits, run.state)
        self.number = arbitrary_iteration(self.name, self.count)
        self.is_within = self.path & (self.number < self.count)
        self._snapshots: dict[tuple[Term, bool], Snapshot] = {}

    @property
    def open_places(self) -> list[int]:
        """Those of the carried values that have no formula."""
        return [
            place
            for place in range(len(self.loop.inits))
            if place not in self.changes.solved and place not in self.changes.copies
        ]

    def _snapshot(self, number: Int, has_started: Bool, is_reached: Bool) -> Snapshot:
        changes, state, args = self.changes, self.start.state, [*self.run.scope.arguments, number]
        applies = is_reached & has_started

        def value(place: int) -> Tensor:
            if place in changes.solved:
                return changes.solved[place](number)
            key, type_ = Key("carried", self.name, str(place)), self.loop.types[place]
            unknown = arbitrary(key, type_, args, len(state.memory.escaped), changes.shapes.get(place))
            return ite(has_started, unknown, self.loop.inits[place])

        memory = overwritten(
            state.memory, self.name, args, applies, changes.local, changes.outside, changes.makes_calls
        )
        made = unknown_int(Key("calls", self.name), *args, role=Role.INTERNAL, low=0)
        calls = ite(applies, state.calls + made, state.calls) if changes.makes_calls else state.calls
        return Snapshot(changes.with_copies(list(map(value, range(len(self.loop.inits))))), State(memory, calls))

    def before(self, number: Int) -> Snapshot:
        """As iteration `number` finds it."""
        if (number.term, False) not in self._snapshots:
            self._snapshots[number.term, False] = self._snapshot(number, TRUE, TRUE)
        return self._snapshots[number.term, False]

    def after(self, count: Int) -> Snapshot:
        """The same, for the code that follows. It knows that nothing has changed if nothing has run."""
        if (count.term, True) not in self._snapshots:
            self._snapshots[count.term, True] = self._snapshot(count, count > 0, self._context)
        return self._snapshots[count.term, True]

    def scope(self, number: Int, path: Bool, **changes: Any) -> Scope:
        if self.loop.is_parallel or self.run.scope.footprints is not None:
            changes = {"footprints": []} | changes
        return inner_scope(
            self.run, self.name, number, path, runs=self.run.scope.runs * static_count(self.loop), **changes
        )

    def step(self, number: Int, start: Snapshot, path: Bool, **changes: Any) -> Iteration:
        """`path` must imply that the loop has such an iteration, and `start` must be what that finds."""
        return iterate(self.run, self.loop, number, start, self.scope(number, path, **changes))

    @cached_property
    def arbitrary_step(self) -> Iteration:
        return self.step(self.number, self.before(self.number), self.is_within)
