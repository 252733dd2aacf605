"""Regions and blocks. A new op gets a copy of a matched op's region, whichever way the C++ moves it there."""

from __future__ import annotations

from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api import ops
from verify.cpp.api.building import TYPE_RANGE, VALUE_RANGE
from verify.cpp.api.conversions import converted
from verify.cpp.api.edits import InsertionPoint, edits, remap_operands
from verify.cpp.api.getters import region_of
from verify.cpp.api.ir_handles import Body, Region, Terminator
from verify.cpp.api.overloads import Operand, declare
from verify.cpp.library.rewriter import require_attached
from verify.cpp.values.conditions import commit, insist
from verify.cpp.values.cpp_types import OPERATION, VALUE
from verify.cpp.values.integers import UNSIGNED, Integer
from verify.cpp.values.machine import loaded, machine
from verify.cpp.values.merging import not_null
from verify.cpp.values.objects import Opaque, Struct
from verify.cpp.values.vectors import Vector
from verify.definition.op import Op
from verify.ir.ssa import Block, Operation, Value, workspace
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import TRUE


class _Homes(dict[int, Block]):
    """The block of each argument that has been handed out, by the argument's `id`."""


def _region(op: Operation, number: Integer | None = None) -> Region:
    names = ops.schema_of(op).regions
    position = 0 if number is None else number.value.concrete()
    insist(position < len(names), "an op must have the region that is asked for")
    return region_of(names[position], op)


def _is_empty(region: Region) -> bool:
    return region.block is None or not (region.block.ops or region.block.yielded or region.block.arguments.slots())


def _block(region: Region) -> Block:
    if region.op is not None and region.block is None:
        return region.op.implied_block()
    if region.op is not None and not edits().is_new(region.op) and edits().has_taken_region:
        raise Unsupported("a region is read after one has been moved")
    insist(region.block is not None, "a region must have a block")
    assert region.block is not None
    return region.block


def _front(region: Region) -> Body:
    block = _block(region)
    machine().extension(_Homes).update({id(each): block for each in block.arguments.slots()})
    return Body(block, region.dialect)


def operations_in(body: Body) -> Vector:
    if not all(isinstance(op, Op) and op.exists.term is TRUE.term for op in body.block.ops):
        raise Unsupported("the ops in the body of a matched op have no model")
    return Vector.of([*body.block.ops, Terminator(body)], OPERATION, is_view=True)


def _entries(mapping: Struct) -> list[tuple[Value, Value]]:
    """Of an `IRMapping`, the latest first."""
    keys, values = (loaded(mapping.fields[name]).listed() for name in ("keys", "values"))
    return list(zip(keys, values, strict=True))[::-1]


def _clone(builder: Rewriter, op: Operation, mapping: Any) -> Operation:
    require_attached(builder)
    commit()
    if (op := edits().current(op)).blocks():
        raise Unsupported("cloning an op that has a region has no model")
    entries = _entries(loaded(mapping))
    moved = {id(value): new for _, value in op.uses() for old, new in reversed(entries) if value == old}
    copy = edits().insert(op.updated())
    remap_operands(copy, moved)
    copy.origin = None
    for old, new in zip(op.results, copy.results, strict=True):
        loaded(mapping).type.definition.call(mapping, "map", [old, new])
    return copy


def _fill(region: Region, block: Block) -> None:
    if region.op is not None and not (edits().is_new(region.op) and _is_empty(region)):
        raise Unsupported("only the empty region of a new op can be given a block")
    region.block = block
    if region.op is not None:
        edits().change(region.op, **{region.field: block})


def _copy(source: Region, target: Region, *others: Any) -> None:
    if any(isinstance(mapping := loaded(each), Struct) and _entries(mapping) for each in others):
        raise Unsupported("copying a region with values that are mapped beforehand has no model")
    _fill(target, _block(source).clone())


def _move(source: Region, target: Region, *_: Any) -> None:
    _copy(source, target)
    commit()
    if source.op is not workspace().root:
        raise Unsupported("moving the region of any op but the matched one has no model")
    edits().has_taken_region = True


def _create_block(builder: Rewriter, region: Region, _: Any, types: Any, __: Any) -> Body:
    require_attached(builder)
    stem = f"block#{ir_context().next_serial('block')}"
    arguments = [Value(each, f"{stem}.arg{n}") for n, each in enumerate(converted(types, TYPE_RANGE).listed())]
    _fill(region, block := Block(arguments, [], []).clone())
    edits().point.set(InsertionPoint(block.ops, block=block))
    return Body(block, region.dialect)


def create_terminator(*given: Any) -> Terminator:
    """A `yield` at the insertion point."""
    point: InsertionPoint = edits().point.get()
    if point.block is None or point.anchor is not None or point.block.yielded or len(given) > 1:
        raise Unsupported("a terminator has a model only at the end of a new block")
    point.block.yielded = [not_null(each) for own in given for each in converted(own, VALUE_RANGE).listed()]
    return Terminator(Body(point.block, ""))


def _arguments(body: Body) -> Vector:
    machine().extension(_Homes).update({id(each): body.block for each in body.block.arguments.slots()})
    return Vector.of(body.block.arguments, VALUE, is_view=True)


def _argument_number(value: Value) -> Integer:
    if (block := machine().extension(_Homes).get(id(value))) is None:
        raise Unsupported("the number of an argument has a model only in the body of an op")
    return UNSIGNED.of(next(number for number, each in enumerate(block.arguments.slots()) if each is value))


def _yielded(terminator: Terminator) -> Vector:
    values = terminator.body.block.yielded
    # One op stands for any code there, which may also be none, and yield an argument.
    if any(each.producer is not None and not isinstance(each.producer, Op) for each in values):
        raise Unsupported("which values the body of a matched op yields has no model")
    return Vector.of(values, VALUE, is_view=True)


def _only_yielded(terminator: Terminator) -> Value:
    values: list[Value] = _yielded(terminator).listed()
    if len(values) != 1:
        raise Unsupported("only a terminator of one value has this method")
    return values[0]


def _replace_all_uses(old: Value, new: Value) -> None:
    commit()
    if (block := machine().extension(_Homes).get(id(old))) is not None:
        block.editable_ops()
        block.replace_all_uses(old, new)
    else:
        require(False, "a pattern must replace uses through its rewriter", latent=True)


def _erase_argument(body: Body, index: Integer) -> None:
    commit()
    body.block.editable_ops()
    body.block.erase_argument(index.unsigned)


declare(Operation)({".getRegion .getBodyRegion": _region, ".getBody": lambda op: _front(_region(op))})
declare(Operation, Integer)({".getRegion": _region})
declare(Region)({".front": _front, ".begin .end": lambda _: Opaque.IGNORE, ".get": lambda region: region})
declare(Region, Region, ...)({".cloneInto": _copy, ".takeBody": lambda target, source: _move(source, target)})
declare(Rewriter, Region, Region, object)(
    {".cloneRegionBefore": lambda _, *rest: _copy(*rest), ".inlineRegionBefore": lambda _, *rest: _move(*rest)}
)
declare(Rewriter, Region, object, object, object)({".createBlock": _create_block})
declare(Body)(
    {
        ".getArguments": _arguments,
        ".getNumArguments": lambda body: UNSIGNED.of(body.block.arguments.length),
        ".getTerminator": Terminator,
        ".getOperations": operations_in,
        ".front": lambda body: operations_in(body).listed()[0],
    }
)
declare(Body, Integer)(
    {".getArgument": lambda body, n: loaded(_arguments(body).at(n.unsigned.value)), ".eraseArgument": _erase_argument}
)
declare(Terminator)({".getValues .getOperands": _yielded, ".getValue": _only_yielded})
declare(Terminator)({".getNumOperands": lambda terminator: UNSIGNED.of(len(terminator.body.block.yielded))})
declare(Value)({".getArgNumber": _argument_number})
declare(Rewriter, Operation, Operand)({".clone": _clone})
declare(Terminator, Integer)({".getOperand": lambda terminator, n: _yielded(terminator).at(n.unsigned.value)})
declare(Value, Value)({".replaceAllUsesWith": _replace_all_uses})
