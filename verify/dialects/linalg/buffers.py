"""linalg's ops on memrefs. One reads all its operands, works as it would on tensors, and then writes its outputs.

That is its meaning because its loops may run in any order: an output that overlaps another operand is a race.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.base.context import ir_context
from verify.ir.ssa import Value
from verify.ir.types import Container, Type
from verify.semantics.accesses import Reach, gather, note_footprints, overlap, scatter
from verify.semantics.execution import Execution
from verify.semantics.loop_nest import Access, LoopNest
from verify.semantics.memrefs import MemRef
from verify.semantics.tensors import Shape, Tensor
from verify.smt.terms.values import FALSE, TRUE, Bool, all_of
from verify.symbolic.source import Fresh


def note_no_memrefs(fresh: Fresh) -> None:
    """An op below the root has a result, and so takes no memref anyway."""
    if not fresh.prefix:
        ir_context().note_bound("containers", "no memrefs")


def container_of_inits(fresh: Fresh) -> Container:
    """For an op that can be matched on memrefs."""
    state = ir_context()
    if fresh.prefix or not state.offers_buffers:
        note_no_memrefs(fresh)
        return Container.RANKED_TENSOR
    container = fresh.choice("inits", (Container.RANKED_TENSOR, Container.RANKED_MEMREF))
    state.has_linalg_on_buffers = container is Container.RANKED_MEMREF
    return container


def may_take_memrefs() -> bool:
    return ir_context().has_linalg_on_buffers or not ir_context().has_open_types


def is_indexed(type_: Type) -> Bool:
    """Anything else reaches the body whole."""
    return type_.is_ranked_tensor | (type_.is_ranked_memref if may_take_memrefs() else FALSE)


def _held(run: Execution, value: Value) -> Tensor:
    return run.memref(value) if ir_context().has_linalg_on_buffers and value.type.is_memref else run[value]


def elements_of(run: Execution, value: Value) -> Tensor:
    held = _held(run, value)
    return gather(run, held) if isinstance(held, MemRef) else held


def _reach(memref: MemRef, access: Access, nest: LoopNest) -> Reach:
    if access.map.is_projected_permutation:
        return Reach(memref.shape, lambda at: (all_of(size > 0 for size in nest.ranges), at))
    return Reach(Shape.of(nest.ranges), lambda at: (TRUE, access.position(at).coordinates_in(memref.shape)))


def narrow_footprints(run: Execution, start: int, operands: Sequence[Value | None], nest: LoopNest) -> None:
    """Those from `start` on are of whole operands. Only an element that some iteration takes can be in a race."""
    if run.footprints is None:
        return
    del run.footprints[start:]
    for number, (value, access) in enumerate(zip(operands, (*nest.inputs, *nest.outputs), strict=True)):
        if value is not None and isinstance(held := _held(run, value), MemRef):
            note_footprints(run, run.memory.resolved(held), _reach(held, access, nest), number >= len(nest.inputs))


def delivered(
    run: Execution,
    read: Sequence[Value | None],
    inits: Sequence[Value],
    results: Sequence[Tensor],
    is_in_step: Callable[[int, int], bool],
) -> list[Tensor]:
    """Writes the results that go to memrefs, and gives the others.

    `read` has each input, or None if the body ignores it. Two operands are in step if each iteration takes one
    element of each, at the same coordinates, and no other iteration takes those.
    """
    operands = [None if value is None else _held(run, value) for value in (*read, *inits)]
    outputs = list(enumerate(operands))[len(read) :]
    for number, output in outputs:
        for place, other in enumerate(operands[:number]):
            if isinstance(output, MemRef) and isinstance(other, MemRef):
                memory = run.memory
                is_harmless = memory.resolved(output).is_same_view(memory.resolved(other)) & (
                    place < len(read) and is_in_step(place, number)
                )
                run.undefined_if(overlap(run, output, other) & ~is_harmless, "an output overlaps another operand")
    for (_, output), result in zip(outputs, results, strict=True):
        if isinstance(output, MemRef):
            scatter(run, output, result)
    return [result for (_, output), result in zip(outputs, results, strict=True) if not isinstance(output, MemRef)]
