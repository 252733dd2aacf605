"""`OpBuilder`, `PatternRewriter` and `OperationState`, but for the calls that run an op's own `build` or `fold`."""

from __future__ import annotations

from functools import partial
from typing import Any

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api import building
from verify.cpp.api.conversions import converted
from verify.cpp.api.edits import InsertionPoint, edits
from verify.cpp.api.ir_handles import Body, DetachedBuilder, ImplicitLocBuilder, OperationState, Region
from verify.cpp.api.overloads import declare
from verify.cpp.values.conditions import commit
from verify.cpp.values.machine import Cell
from verify.cpp.values.merging import not_null, settled
from verify.cpp.values.objects import Function, Opaque, Restorer
from verify.ir.ssa import Operation, Value
from verify.model.rewriter import Rewriter


@frozen(eq=False)
class InsertionGuard(Restorer):
    """It puts the insertion point back when its scope ends."""


def require_attached(builder: Rewriter) -> None:
    if isinstance(builder, DetachedBuilder):
        raise Unsupported("a builder that the code has made for itself cannot change the IR; the rewriter can")


def _guard(builder: Rewriter) -> InsertionGuard:
    require_attached(builder)
    point: Cell = edits().point
    return InsertionGuard(point, point.get())


def _move_to(point: InsertionPoint, builder: Rewriter) -> None:
    require_attached(builder)
    edits().point.set(point)


def replace_op(op: Operation, given: Any) -> None:
    given = not_null(given, "a replacement must not be null")
    values = given.results if isinstance(given, Operation) else converted(given, building.VALUE_RANGE).listed()
    edits().replace(op, [settled(each) for each in values])


def _replace_uses(_: Rewriter, old: Any, new: Any) -> None:
    olds, news = (
        each.results if isinstance(each, Operation) else converted(each, building.VALUE_RANGE).listed()
        for each in (old, new)
    )
    require(len(olds) == len(news), "each result needs one replacement")
    for pair in zip(olds, news, strict=False):
        edits().replace_uses(*map(not_null, pair))


def _replace_other_uses(_: Rewriter, old: Value, new: Value, spared: Operation) -> None:
    if not edits().is_new(spared):
        raise Unsupported("sparing the uses of any op but a new one has no model")
    edits().replace_uses(old, new, spared)


def _modify(_: Rewriter, op: Operation, change: Function) -> None:
    with edits().announcing(op):
        change.call()


def _add(part: str, state: OperationState, given: Any) -> None:
    commit(state.exists)
    if part == "types":
        state.types += building.types_in(given)
    else:
        state.operands.append(building.operands_in(given))


def _add_region(state: OperationState) -> Region:
    commit(state.exists)
    state.regions.append(Region(state.definition.name.partition(".")[0]))
    return state.regions[-1]


declare(Opaque, Rewriter)(
    {"ImplicitLocOpBuilder::ImplicitLocOpBuilder": lambda _, own: ImplicitLocBuilder(own, edits().point.get())}
)
declare(object)({"Builder::Builder OpBuilder::OpBuilder": lambda _: DetachedBuilder()})
declare(Rewriter)({"InsertionGuard::InsertionGuard": _guard})
declare(Rewriter, Operation)(
    {
        ".setInsertionPoint": lambda builder, op: _move_to(edits().point_at(op, is_after=False), builder),
        ".setInsertionPointAfter": lambda builder, op: _move_to(edits().point_at(op, is_after=True), builder),
        ".eraseOp": lambda _, op: edits().erase(op),
        ".startOpModification": lambda _, op: edits().announce(op),
        ".finalizeOpModification": lambda _, op: edits().finish(op),
    }
)
declare(Rewriter, Body)(
    {
        ".setInsertionPointToStart": lambda builder, body: _move_to(
            InsertionPoint(body.block.editable_ops(), next(iter(body.block.ops), None)), builder
        ),
    }
)
declare(Rewriter, Operation, object)({".replaceOp": lambda _, op, given: replace_op(op, given)})
declare(Rewriter, object, object)({".replaceAllUsesWith .replaceAllOpUsesWith": _replace_uses})
declare(Rewriter, Value, Value, Operation)({".replaceAllUsesExcept": _replace_other_uses})
declare(Rewriter, Operation, Function)({".modifyOpInPlace": _modify})
declare(OperationState, object)(
    {
        ".addOperands": partial(_add, "operands"),
        ".addTypes": partial(_add, "types"),
        ".addAttributes": building.add_attributes,
    }
)
declare(OperationState, object, object)({".addAttribute": building.add_attribute})
declare(OperationState)({".addRegion": _add_region})
