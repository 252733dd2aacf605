"""The ops, values and lists that a guard can speak of, and how each language names them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from verify.ir.attributes import Attribute
from verify.ir.operation import Operation, Part
from verify.ir.values import Value
from verify.symbolic.source import Input

_GETTERS = {
    "arith.input": "{}.getIn()",
    "linalg.input": "{}.getDpsInputs()[0]",
    "linalg.init": "{}.getDpsInits()[0]",
    "linalg.tiles": "{}.getMixedTiles()",
    "tensor.offsets": "{}.getMixedOffsets()",
    "tensor.sizes": "{}.getMixedSizes()",
    "tensor.strides": "{}.getMixedStrides()",
    "tensor.low": "{}.getMixedLowPad()",
    "tensor.high": "{}.getMixedHighPad()",
    "tensor.output_shape": "{}.getMixedOutputShape()",
    "tensor.expand_shape.source": "{}.getSrc()",
    "tensor.collapse_shape.source": "{}.getSrc()",
    "arith.fast_math": "{}.getFastmath()",
    "arith.exact": "{}.getIsExact()",
    "index.predicate": "{}.getPred()",
    "arith.negf.input": "{}.getOperand()",
    "arith.has_rounding_mode": "{}.getRoundingmode().has_value()",
    "arith.rounding_mode": "{}.getRoundingmode()",
    **dict.fromkeys(
        ("arith.extf.fast_math", "arith.truncf.fast_math"), "{}.getFastmath().value_or(arith::FastMathFlags::none)"
    ),
    "linalg.is_unsigned": "({}.getCast() == linalg::TypeFn::cast_unsigned)",
    "linalg.padding": "{}.getODSOperands(2)",
    "tensor.generate.dynamic_sizes": "{}.getDynamicExtents()",
    "tosa.ignores_nan": "({}.getNanMode() == tosa::NanPropagationMode::IGNORE)",
    "tosa.new_shape": (
        "[&] {{ SmallVector<int64_t> sizes; tosa::getConstShapeValues({}.getShape().getDefiningOp(), sizes); "
        "return sizes; }}()"
    ),
}
"""As in release 22, by op or by dialect. `{}` is the op."""
_CLASSES = {"index.xor": "XOrOp", "tosa.int_div": "IntDivOp"}
_HELPERS = ("arith.constant", "tensor.dim", "affine.apply")
"""A builder makes these on the way, and C++ has no hold on them."""


@frozen
class Spelling:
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
    spelling: Spelling
    needs: tuple[Binding, ...]
    held: Any
    """What it is in one concrete run."""


def class_name(op: type[Operation]) -> str:
    return f"{op.name.partition('.')[0]}::{_CLASSES.get(op.name, op.__name__)}"


def getter(op: type[Operation], field: str) -> str:
    usual = f"{{}}.get{field.title().replace('_', '')}()"
    return _GETTERS.get(f"{op.name}.{field}") or _GETTERS.get(f"{op.name.partition('.')[0]}.{field}", usual)


def _of_op(op: Operation, name: str, needs: tuple[Binding, ...], follows: bool) -> Iterator[Place]:
    for number, result in enumerate(op.results if name == "op" or not follows or len(op.results) > 1 else ()):
        python = f"{name}.result" if len(op.results) == 1 else f"{name}.results[{number}]"
        yield Place(Spelling(python, f"{name}->getResult({number})"), needs, result)
    for field, part in op.signature.items():
        if part is not Part.REGION:
            spelling = Spelling(f"{name}.{field}", getter(type(op), field).format(name))
            yield Place(spelling, needs, held := op.fields[field])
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
