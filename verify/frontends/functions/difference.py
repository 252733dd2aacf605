"""What a program needs in order to show a counterexample: its inputs, and what to print."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import evolve, field, frozen

from verify.asm.literals import element_text
from verify.base.faults import Claim
from verify.frontends.functions.pools import Pool, View
from verify.prove.shrinking import MAX_SHOWN
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.comparison import Comparison
from verify.semantics.effects import Call
from verify.semantics.execution import Execution
from verify.semantics.memrefs import MemRef
from verify.semantics.refinement import Output, Violation, argument_name
from verify.semantics.sides import answer_name
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import integer

_MAX_POOL = 1 << 26
_MAX_WIDTH = 256
"""Up to here, an element takes a power of two bytes."""


@frozen
class Contents:
    """An input, with its elements as MLIR spells them."""

    shape: tuple[int, ...]
    usual: str
    listed: Mapping[tuple[int, ...], str]
    """The elements that differ from the usual one."""


@frozen
class Difference:
    """One that a program can print."""

    arguments: tuple[Contents | View, ...]
    answers: Mapping[str, Mapping[int, tuple[Contents | View, ...]]]
    """For each declared function and each call of it, by its number among all calls: what it returns."""
    globals: Mapping[str, View] = field(factory=dict)
    pools: Mapping[str, Contents] = field(factory=dict)
    number: int | None = None
    """Of the result or argument. None where the calls themselves differ, or the elements of a buffer."""
    call: tuple[str, int] | None = None
    """The function and the number of the call at which it shows. None if it does on return."""
    places: tuple[tuple[int, ...], ...] = ()
    """The elements to print. None where only the shapes differ."""
    watched: str = ""
    """The name of a memref that is an input, or is handed out. Its buffer is kept for printing."""
    watched_element: str = ""
    offsets: tuple[int, ...] = ()
    """The elements of that buffer to print."""
    view_rank: int | None = None
    """Of a memref that views other elements on each side. It is compared with the watched buffer."""


def output_name(call: tuple[str, int] | None, number: int) -> str:
    """Of a result, or of an argument of a call."""
    return f"argument {number} of @{call[0]} in call {call[1]}" if call else f"result {number}"


def _named(call: Call | None) -> tuple[str, int] | None:
    return (call.callee, call.number.concrete()) if call else None


def _handed_out(run: Execution, results: list[Tensor]) -> Iterator[tuple[tuple[str, int] | None, int, MemRef]]:
    """Each memref that leaves the function, in order, with its call and its number."""
    for call, values in (*((each, each.tensors) for each in run.calls if each.happens), (None, results)):
        own = ((number, value) for number, value in enumerate(values) if isinstance(value, MemRef))
        yield from ((_named(call), number, run.memory.resolved(value)) for number, value in own)


def _buffer(memref: MemRef) -> Buffer:
    return next(each.buffer for each in memref.backings if each.applies)


def _first_holders(comparison: Comparison, run: Execution, results: list[Tensor]) -> dict[str, tuple[str, Buffer]]:
    """For the name of each buffer that one side shares with its caller: that of the first memref to view it."""
    found = {name: (name, _buffer(memref)) for name, memref in comparison.world.memrefs.items()}
    for call, number, memref in _handed_out(run, results):
        found.setdefault(_buffer(memref).name, (output_name(call, number), _buffer(memref)))
    return found


def _in_buffer(difference: Difference, output: Output, comparison: Comparison) -> Difference | None:
    holder = _first_holders(comparison, comparison.source_run, comparison.before).get(output.buffer)
    if holder is None or not difference.places:
        return None
    name, buffer = holder
    sizes = [[size.concrete() for size in own] for own in (buffer.sizes, output.before.shape.exact_sizes())]
    # Where a write has left the buffer's own view, the two sides were compared by offset.
    offsets = tuple(
        buffer.location(list(map(integer, at))).offset.concrete()
        if buffer.has_coordinates and sizes[0] == sizes[1]
        else at[0]
        for at in difference.places
    )
    return evolve(
        difference, number=None, places=(), watched=name, watched_element=str(buffer.element), offsets=offsets
    )


def _in_views(difference: Difference, comparison: Comparison) -> Difference | None:
    """The first memref that the two sides hand out, and that is not the same view on both."""
    sides = (comparison.source_run, comparison.before), (comparison.target_run, comparison.after)
    for (call, number, old), (*place, new) in zip(*(_handed_out(*side) for side in sides), strict=False):
        if place == [call, number] and not old.is_same_view(new):
            # The buffer to compare with is one that was known before, if either side has such.
            holders = [
                _first_holders(comparison, *side)[_buffer(memref).name][0]
                for side, memref in zip(sides, (old, new), strict=True)
            ]
            watched = min(holders, key=lambda name: name == output_name(call, number))
            own = evolve(difference, watched=watched, watched_element=str(_buffer(old).element))
            return evolve(own, number=number, call=call, view_rank=len(old.sizes))
    return None


def _pool_contents(pool: Pool) -> Contents | None:
    (usual, others), start = pool.elements(), pool.addresses.start
    size = pool.addresses.stop - start
    if size > _MAX_POOL or pool.element.width > _MAX_WIDTH or any(lane.poison for lane in others.values()):
        return None
    listed: dict[tuple[int, ...], str] = {
        (at - start,): element_text(lane.bits, pool.element) for at, lane in others.items()
    }
    return Contents((size,), element_text(usual.bits, pool.element), listed)


def difference_of(
    comparison: Comparison, fault: Violation, values: Mapping[str, Contents], pools: Mapping[str, Pool]
) -> Difference | None:
    """`values` has the inputs that are no memrefs. None if no program can show it, as with a needless free."""
    views = {name: pool.view(name) for name, pool in pools.items()}
    allocated = {pool.owner: contents for pool in pools.values() if (contents := _pool_contents(pool))}
    if any(view.pool not in allocated for view in views.values()):
        return None
    inputs: dict[str, Contents | View] = {**values, **views}
    answers: dict[str, dict[int, tuple[Contents | View, ...]]] = {}
    for call in (*comparison.source.calls, *comparison.target.calls):
        number = call.number.concrete()
        names = (answer_name(call.callee, number, place) for place in range(len(call.results)))
        answers.setdefault(call.callee, {})[number] = tuple(inputs[name] for name in names)
    memrefs = comparison.world.memrefs
    difference = Difference(
        tuple(inputs[argument_name(number)] for number in range(len(comparison.arguments))),
        answers,
        {name[1:]: view for name, view in views.items() if _buffer(memrefs[name]).storage is Storage.GLOBAL},
        allocated,
    )
    if (output := fault.output) is None:
        return difference if fault.claim is Claim.CALLS else _in_views(difference, comparison)
    shape, positions = output.before.shape, [fault.element.position] if fault.element else []
    if positions and comparison.source.has_chosen and shape.count.concrete() <= MAX_SHOWN:
        # Which of them differs depends on what the source chooses.
        positions = list(shape.positions())
    places = tuple(tuple(index.concrete() for index in position.coordinates_in(shape)) for position in positions)
    difference = evolve(difference, number=output.number, call=_named(output.call), places=places)
    return _in_buffer(difference, output, comparison) if output.buffer else difference
