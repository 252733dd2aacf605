"""The meaning of a user's op that computes an integer from integers, written with `APInt`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from verify.base.errors import RuleError
from verify.base.faults import expect
from verify.dialects.arrays import as_mathematics
from verify.ir.ssa import Operation
from verify.model.apint import APInt
from verify.semantics.execution import Execution
from verify.semantics.nondeterminism import Freedom
from verify.semantics.tensors import FIRST, Lane, Position, Shape, Tensor
from verify.smt.terms.values import TRUE, Bool, BoolLike, any_of, boolean, context
from verify.smt.terms.words import Word

_unspecified: ContextVar[list[Bool]] = ContextVar("unspecified")


def unspecified_if(condition: BoolLike) -> None:
    """Says when the result may be any number."""
    if (conditions := _unspecified.get(None)) is None:
        raise RuleError("only the method `compute` of an op can call `unspecified_if`")
    conditions.append(context() & boolean(condition))


def _evaluated(op: Operation, compute: Callable[[list[APInt]], Any], lanes: Sequence[Lane]) -> tuple[Word, Bool]:
    """The bits of the result, and whether it may have others."""
    conditions: list[Bool] = []
    token = _unspecified.set(conditions)
    try:
        with as_mathematics():
            given = compute([APInt(lane.bits) for lane in lanes])
    finally:
        _unspecified.reset(token)
    if not isinstance(given, APInt | Bool | bool):
        raise RuleError(f"`compute` of {op.name} must give an APInt or a condition")
    return given.bits if isinstance(given, APInt) else Word.of_bool(boolean(given)), any_of(conditions)


def computed(
    op: Operation,
    run: Execution,
    compute: Callable[[list[APInt]], Any],
    shape: Shape,
    arguments: Callable[[Position], Sequence[Lane]],
) -> Tensor:
    """The result of `op`. An element is poison if one of its `arguments` is."""
    width = op.type.element.width
    # This also takes each fork on a type or an attribute, which reading an element must not.
    own = _evaluated(op, compute, arguments(FIRST))[0].width
    expect(own == width, f"the meaning of {op.name} must give its result's type", lambda: f"i{own} for {op.type}")

    def element(position: Position) -> Lane:
        bits, is_open = _evaluated(op, compute, lanes := arguments(position))
        freedom = Freedom(is_open, lambda _: TRUE)
        chosen = run.choose(op, position.offset_in(shape), position, Word(width, bits.raw), freedom)
        return Lane(chosen, any_of(lane.poison for lane in lanes))

    return Tensor(shape, element)
