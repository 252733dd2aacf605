"""The bodies that the builders of the named ops make."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.base.small_vector import count
from verify.dialects.arith.elementwise import is_fixed_width_like, is_integer_like
from verify.ir.elements import Element, Family
from verify.ir.ssa import Part, Value
from verify.ir.types import I1, Type
from verify.model.attribute_builders import one_attr
from verify.model.rewriter import Rewriter, create
from verify.semantics.execution import Executable, Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, Bool, is_concrete, is_provable, ite, unknown_bool, unknown_int
from verify.smt.terms.words import Word

_UNARY = {name: f"math.{name}" for name in ["exp", "log", "ceil", "floor", "round", "sqrt", "rsqrt", "tanh", "erf"]}
_UNARY |= {"abs": "math.absf", "negf": "arith.negf"}
_BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori"),
    "sub": ("arith.subf", "arith.subi", None),
    "mul": ("arith.mulf", "arith.muli", "arith.andi"),
    "div": ("arith.divf", "arith.divsi", None),
    "div_unsigned": (None, "arith.divui", None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi"),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi"),
    "max_unsigned": ("arith.maximumf", "arith.maxui", "arith.maxui"),
    "min_unsigned": ("arith.minimumf", "arith.minui", "arith.minui"),
    "powf": ("math.powf", None, None),
}
"""The op for floats, for integers and for `i1`."""


def arity(function: str) -> int:
    return 3 if function == "select" else 2 if function in _BINARY else 1


def applied_function(function: str, *values: Value) -> Value:
    """One of linalg's functions of elements, by its name."""
    type_, claim = values[0].type, f"linalg's {function} needs an element type that it supports"
    name = _UNARY.get(function, "arith.select")
    if function in ("square", "reciprocal"):
        expect(type_.is_float, claim)
        first = values[0] if function == "square" else Rewriter().constant(one_attr(type_))
        return applied_function("mul" if function == "square" else "div", first, values[0])
    if function in _BINARY:
        own = _BINARY[function][0 if type_.is_float else 2 if type_ == I1 else 1]
        expect((type_.is_float | type_.is_integer) & (own is not None), claim)
        name = str(own)
    result: Value = create(name, *values).result
    return result


def can_convert(a: Type, b: Type) -> Bool:
    """Whether the body that linalg builds has ops for it, if any are needed."""
    floats = a.element.is_float & b.element.is_float & (a.element.width != b.element.width)
    integers = is_integer_like(a) & is_integer_like(b) & ~b.element.has_family(Family.INDEX)

    def across(x: Type, y: Type) -> Bool:
        return x.element.is_float & is_integer_like(y) & ~y.element.has_family(Family.INDEX)

    to_complex = b.element.is_complex_float & (a.element.is_complex_float | a.element.is_float | is_fixed_width_like(a))
    return a.element.equals(b.element) | floats | integers | across(a, b) | across(b, a) | to_complex


class _Conversion(Executable):
    """A conversion between types that are left open. With a float or a complex number, it is some function."""

    name = "the conversion"
    signature: ClassVar[Mapping[str, Part]] = {"input": Part.OPERAND, "is_unsigned": Part.ATTRIBUTE}

    def verify_fully(self) -> None:
        self.expect(can_convert(self.input.type, self.type), "needs types that it can convert")

    def execute(self, run: Execution) -> list[Tensor]:
        a, b, lane = self.input.type.element, self.type.element, run[self.input].only
        # An index is cast with its sign, whatever the op says.
        extends_zero = self.is_unsigned & ~a.has_family(Family.INDEX) & ~b.has_family(Family.INDEX)
        as_integer = Lane(Word(b.width, ite(extends_zero, lane.bits.unsigned, lane.bits.signed)), lane.poison)
        is_opaque = ~a.is_integer_or_index | ~b.is_integer_or_index
        if is_concrete() and is_opaque:
            raise Unsupported("a conversion to a complex number, or of a float that has no arithmetic")
        inputs = (a.family, a.width, b.family, b.width, count([self.is_unsigned]), lane.bits.signed)
        bits = Word(b.width, unknown_int(Key("converted"), *inputs, role=Role.INTERNAL))
        opaque = Lane(bits, lane.poison | unknown_bool(Key("poison of", "converted"), *inputs, role=Role.INTERNAL))
        result = ite(a.equals(b), lane, ite(is_opaque, opaque, as_integer))
        result.bits.shown_as("converted", lane.bits)
        result.poison.shown_as("poison(converted({}))", lane.bits.raw)
        return [Tensor.scalar(result)]


def _cast_op(a: Element, b: Element, is_unsigned: bool) -> str | None:
    """`convertScalarToDtype`, where a float takes part."""
    sign = "u" if is_unsigned else "s"
    if not (a.has_arithmetic & b.has_arithmetic & can_convert(Type(a), Type(b))):
        return None
    if a.is_float & b.is_float:
        return "arith.extf" if a.width < b.width else "arith.truncf"
    return f"arith.fpto{sign}i" if a.is_float else f"arith.{sign}itofp" if b.is_float else None


def converted(value: Value, type_: Type, is_unsigned: Bool = FALSE) -> Value:
    if is_provable(value.type.element.equals(type_.element)):
        return value
    is_known = value.type.is_known and type_.is_known and is_unsigned.is_constant
    if is_known and (name := _cast_op(value.type.element, type_.element, bool(is_unsigned))):
        result: Value = create(name, type_, value).result
        return result
    return Rewriter().insert(_Conversion([type_], input=value, is_unsigned=is_unsigned)).result
