"""The ops, values and lists that a guard can speak of, and how each language names them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from verify.definition.fields import AttributeField, MixedList
from verify.definition.op import op_definition
from verify.ir.attributes import Attribute
from verify.ir.schema import EnumSchema, getter_name
from verify.ir.ssa import Operation, Part, Value
from verify.symbolic.source import Input

_GETTERS = {
    "tensor.low": "{}.getMixedLowPad()",
    "tensor.high": "{}.getMixedHighPad()",
    "linalg.tiles": "{}.getMixedTiles()",
    "linalg.input": "{}.getDpsInputs()[0]",
    "linalg.init": "{}.getDpsInits()[0]",
    "linalg.padding": "{}.getODSOperands(2)",
    "linalg.is_unsigned": "({}.getCast() == linalg::TypeFn::cast_unsigned)",
    "arith.has_rounding_mode": "{}.getRoundingmode().has_value()",
    **dict.fromkeys(
        ("arith.extf.fast_math", "arith.truncf.fast_math"), "{}.getFastmath().value_or(arith::FastMathFlags::none)"
    ),
    "affine.if.arguments": "{}.getODSOperands(0)",
    "vector.index_vec": "{}.getIndices()",
    "tosa.ignores_nan": "({}.getNanMode() == tosa::NanPropagationMode::IGNORE)",
    "tosa.new_shape": (
        "[&] {{ SmallVector<int64_t> sizes; tosa::getConstShapeValues({}.getShape().getDefiningOp(), sizes); "
        "return sizes; }}()"
    ),
}
"""For the fields that are not just what ODS's getter gives. As in release 22, by op or by dialect. `{}` is the op."""
_HELPERS = ("arith.constant", "tensor.dim", "affine.apply")
"""A builder makes these on the way, and C++ has no hold on them."""


@frozen
class Spelling:
    """One expression, in both of the languages that a guard is printed in."""

    python: str
    cpp: str


@frozen
class Binding:
    """A local variable of a guard."""

    name: str
    value: Spelling
    needs: tuple[Binding, ...] = ()
    is_op: bool = True
    """Where an op is not there, a condition about it is met."""
    built: str | None = None
    """The name of the op that the rule builds, or empty for its replacement. None for what it matches."""


@frozen(eq=False)
class Place:
    """Something that a rule can name, and the matches that must come first."""

    spelling: Spelling
    needs: tuple[Binding, ...]
    held: Any
    """What it is in one concrete run."""
    owner: type[Operation] | None = None
    """The op of which it is a field."""


def class_name(op: type[Operation]) -> str:
    return op_definition(op).ods.newest.cpp_class


def getter(op: type[Operation], field: str) -> str:
    signature = op_definition(op).ods
    own, parts = signature.fields[field], [each.name for each in signature.newest.arguments]
    name = getter_name(next((part for part in own.covers if part in parts), field))
    usual = f"{{}}.{re.sub('get(Dynamic)?', 'getMixed', name, count=1) if isinstance(own, MixedList) else name}()"
    return _GETTERS.get(f"{op.name}.{field}") or _GETTERS.get(f"{op.name.partition('.')[0]}.{field}", usual)


def enum_of(op: type[Operation], field: str) -> EnumSchema | None:
    own = op_definition(op).ods.fields[field]
    return own.schema.type.enum if isinstance(own, AttributeField) else None


def _of_op(op: Operation, name: str, needs: tuple[Binding, ...], follows: bool) -> Iterator[Place]:
    for number, result in enumerate(op.results if name == "op" or not follows or len(op.results) > 1 else ()):
        python = f"{name}.result" if len(op.results) == 1 else f"{name}.results[{number}]"
        yield Place(Spelling(python, f"{name}->getResult({number})"), needs, result)
    for field, part in op.signature.items():
        if part is not Part.REGION and op.fields[field] is not None:
            spelling = Spelling(f"{name}.{field}", getter(type(op), field).format(name))
            yield Place(spelling, needs, held := op.fields[field], type(op))
            producer = held.resolved().producer if follows and isinstance(held, Input) else None
            if producer is not None:
                own = f"{name}_{field}_{producer.name.partition('.')[2]}".removeprefix("op_")
                cpp = f"{spelling.cpp}.getDefiningOp<{class_name(type(producer))}>()"
                cpp = f"{name} ? {cpp} : {class_name(type(producer))}()" if needs else cpp
                found = f'{spelling.python}.defining_op("{producer.name}")', cpp
                yield from _of_op(producer, own, (*needs, Binding(own, Spelling(*found), needs)), follows)


def places_of(root: Operation, replacement: Any, new_ops: list[Operation]) -> Iterator[Place]:
    yield from _of_op(root, "op", (), follows=True)
    if isinstance(replacement, Value | Attribute):
        binding = Binding("replacement", Spelling("", ""), built="")
        yield Place(Spelling("replacement", "replacement"), (binding,), replacement)
    for op in {op.name: op for op in new_ops if op.exists and op.name not in _HELPERS}.values():
        binding = Binding(f"new_{op.name.partition('.')[2]}", Spelling("", ""), built=op.name)
        yield from _of_op(op, binding.name, (binding,), follows=False)
