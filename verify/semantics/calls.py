"""Ordered effects. What one returns, and what it leaves in memory, depend on how many came before it.

That is all that they depend on, since the two sides must have done the same up to there.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from verify.base.errors import Unsupported
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.buffers import Storage
from verify.semantics.effects import Call, State
from verify.semantics.execution import Execution
from verify.semantics.memory import Replaced, Seal, unknown_contents
from verify.semantics.memrefs import MemRef
from verify.semantics.scopes import NoProof
from verify.semantics.sides import answer_name
from verify.semantics.tensors import ONE, ZERO, Tensor
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Int, context, ite, unknown_bool

_MAX_NUMBERS = 8
"""A call that may be any of more than this many has results that no counterexample can give."""


def hand_out(run: Execution, values: Sequence[Tensor]) -> None:
    """The buffers that `values` view can now be reached from outside."""
    memrefs = [value for value in values if isinstance(value, MemRef)]
    buffers = [each.buffer for memref in memrefs for each in memref.backings]
    run.world.has_stray_views |= any(each.embedding is None for memref in memrefs for each in memref.backings)
    if any(buffer.storage is Storage.LOCAL for buffer in buffers):
        # No one reaches a buffer through a poison memref, so its contents are no ground for a refutation.
        run.side.may_share_buffers |= run.mode.is_on_inputs and any(each.is_poison.is_possible for each in memrefs)
        run.memory = run.memory.exposing(buffers, run.state.calls)


def expect_current(run: Execution, seal: Seal) -> None:
    """Of a buffer that is used. Here it is a copy, and so misses what has happened to any that it may share."""
    if not run.is_source and run.mode.lets_callees_write and seal.is_stale(run.memory):
        raise NoProof(
            "the target uses the buffer of a tensor, after the one that it may share has changed", "to_buffer"
        )


def expose_seals(run: Execution, seals: Sequence[Seal], writer: Int) -> None:
    """Other code is about to run, and may write what it reaches. The target may forbid that only if the source does."""
    for each in seals if run.mode.lets_callees_write else ():
        if (buffer := run.memory.current(each.buffer)).storage not in (Storage.LOCAL, Storage.CONSTANT):
            expect_current(run, each)
            is_written = unknown_bool(Key("is written", buffer.name), writer, *buffer.instance, role=Role.INTERNAL)
            run.undefined_if(each.holds & is_written, "other code writes a buffer that may be shared")


def _answer(run: Execution, callee: str, number: Int, place: int, type_: Type, is_input: bool) -> Tensor:
    low, high = number.term.low, number.term.high
    is_view = run.mode.lets_callees_write and not run.matching.shares_source and bool(type_.is_memref)
    if not is_input or is_view or high - low >= _MAX_NUMBERS:
        return arbitrary(Key("answer", callee, str(place)), type_, [number], len(run.memory.escaped))
    *earlier, tensor = (
        run.world.unknown(answer_name(callee, each, place), type_, Storage.FOREIGN)
        for each in range(int(low), int(high) + 1)
    )
    for each, other in enumerate(earlier, int(low)):
        tensor = ite(number == each, other, tensor)
    return tensor


def call(
    run: Execution,
    callee: str,
    arguments: Sequence[Value],
    results: Sequence[Type],
    op_name: str = "",
    returns: bool = True,
    takes_views: bool = False,
) -> list[Tensor]:
    """Of a function that is only declared, or with `op_name` of an op that has no model.

    In a rule a memref becomes a view only once it is accessed, which `takes_views` says that the op does.
    """
    if run.runs_late:
        raise Unsupported(f"a call of @{callee}, which has no body, in the body of an op that gives elements")
    tensors = [run.memref(value) if takes_views and value.type.is_memref else run[value] for value in arguments]
    hand_out(run, tensors)
    expose_seals(run, run.memory.sealed, run.state.calls)
    memory, number, happens = run.memory, run.state.calls, context()
    answers = [_answer(run, callee, number, place, type_, not op_name) for place, type_ in enumerate(results)]
    run.calls.append(Call(callee, run.path & run.state.is_alive, number, arguments, tensors, answers, memory, op_name))
    if run.mode.lets_callees_write:
        below = None if happens.term is TRUE.term else memory.outside
        memory = evolve(memory, outside=Replaced(below, lambda _: happens, unknown_contents(Key("left"), number)))
    run.state = State(memory, number + ite(happens, ONE, ZERO))
    if not returns and run.mode.is_on_inputs:
        # A proof may take it to return, which only adds runs. A counterexample may not.
        raise TooLarge
    return answers
