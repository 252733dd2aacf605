"""Runs one iteration of a loop that is not written out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve, frozen

from verify.semantics.buffers import Buffer, Location, Storage, may_alias, share_an_element
from verify.semantics.calls import hand_out
from verify.semantics.effects import Footprint
from verify.semantics.execution import Execution
from verify.semantics.iteration.loop import Loop, Snapshot
from verify.semantics.memory import Memory, Replaced, unknown_contents
from verify.semantics.scopes import Scope
from verify.semantics.tensors import Lane, opaque_lane
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, any_of, unconditionally, unknown_int

GOES_ON = "the loop ends at another iteration"
"""For the source it is a fact that it does not, by what its trip count is."""


@frozen(eq=False)
class Iteration:
    """One run of a body, from `start`."""

    number: Int
    start: Snapshot
    end: Snapshot
    goes_on: Bool
    """What the test before it gave."""
    scope: Scope

    @property
    def footprints(self) -> list[Footprint]:
        """Those that another iteration could meet, since they are in no buffer of its own."""
        own = self.end.state.memory.born_since(self.start.state.memory)
        return [each for each in self.scope.footprints or () if each.location.buffer not in own]


def arbitrary_iteration(name: str, count: Int) -> Int:
    high = max(count.term.high - 1, 1)
    return unknown_int(Key("iteration", name), role=Role.POSITION, low=0, high=high)


def marker_of(name: str) -> Int:
    return unknown_int(Key("state of", name), role=Role.INTERNAL)


def inner_scope(run: Execution, name: str, number: Int, path: Bool, /, **changes: Any) -> Scope:
    """For iteration `number` of the loop called `name`. It shares the hazards of `run`, unless it is given others."""
    outer = run.scope
    own: dict[str, Any] = {
        "calls": [],
        "summaries": [],
        "progress": {},
        "plans": {},
        "markers": (*outer.markers, marker_of(name)),
    }
    serial = f"{name} {run.world.next_serial()}"
    own |= {"path": path, "name": serial, "iteration": (*outer.iteration, number)}
    return evolve(outer, **own | changes)


def iterate(run: Execution, loop: Loop, number: Int, start: Snapshot, scope: Scope) -> Iteration:
    frame, goes_on, values = run.frame(scope), TRUE, start.values
    frame.state = start.state
    with unconditionally():
        if loop.test is not None:
            goes_on, values = loop.test(frame, values)
            goes_on |= ~frame.state.is_alive
            if run.is_source:
                frame.undefined_if(~goes_on, GOES_ON)
        values = loop.body(frame, number, values)
        # A memref that changes from one iteration to the next may be any, so its buffers count as handed out.
        hand_out(frame, [new for old, new in zip(start.values, values, strict=True) if new is not old])
    return Iteration(number, start, Snapshot(values, frame.state), goes_on, scope)


def local_unknowns(key: Key, args: Sequence[Int]) -> Callable[[Location], Lane]:
    return lambda location: opaque_lane(key, location.buffer.element.width, *args, location.offset)


def overwritten(
    memory: Memory,
    name: str,
    args: Sequence[Int],
    applies: Bool,
    local: Sequence[Buffer],
    outside: Sequence[tuple[Buffer, bool]],
    is_everywhere: bool,
) -> Memory:
    """With unknown contents in some buffers, and in all that may overlap them."""
    for number, buffer in enumerate(local):
        contents = local_unknowns(Key("contents", name, str(number)), args)
        written = [(buffer, not buffer.has_gaps)]
        memory = memory.with_top(buffer, Replaced(memory.top(buffer), lambda _: applies, contents, written))

    def is_reached(location: Location) -> Bool:
        other, is_inside = location.buffer, location.coordinates is not None
        if is_everywhere or any(buffer.storage is Storage.FOREIGN for buffer, _ in outside):
            return applies
        tests = ((share_an_element if is_inside and own else may_alias)(buffer, other) for buffer, own in outside)
        return applies & any_of(tests)

    if not (outside or is_everywhere):
        return memory
    layer = Replaced(memory.outside, is_reached, unknown_contents(Key("contents", name), *args), outside)
    return evolve(memory, outside=layer)
