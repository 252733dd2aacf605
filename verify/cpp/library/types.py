"""`Type` and its subclasses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64, is_dynamic, is_static
from verify.base.small_vector import SmallVector
from verify.cpp.api.classes import FLOAT_TYPES, is_float_named, seen_as, static_class
from verify.cpp.api.conversions import as_shape
from verify.cpp.api.overloads import declare
from verify.cpp.library.memrefs import reshaped_memref
from verify.cpp.values.conditions import holds, relative
from verify.cpp.values.cpp_types import CppType
from verify.cpp.values.integers import INT, UINT64, UNSIGNED, Integer
from verify.cpp.values.merging import nullable, presence
from verify.cpp.values.objects import Encoding, Logical, Maybe, Opaque
from verify.ir.attributes import Attribute
from verify.ir.elements import Family
from verify.ir.ssa import Value
from verify.ir.types import INDEX, Container, Type, integer_type, ranked_tensor_type
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool, all_of, given, integer, ite


def _of_shaped(method: Callable[..., Any]) -> Callable[..., Any]:
    def checked(type_: Type, *arguments: Any) -> Any:
        if static_class(type_) is None and not holds(type_.is_shaped):
            raise Unsupported("only a ShapedType has this method, so it needs a cast")
        return method(type_, *arguments)

    return checked


def _shape(type_: Type) -> SmallVector[Int64]:
    """Only through the interface is the shape of an unranked type empty, and no crash."""
    if static_class(type_) in ("RankedTensorType", "MemRefType"):
        return SmallVector(type_.dims)
    return SmallVector() if static_class(type_) == "ShapedType" and not holds(~type_.is_unranked) else type_.shape


def _rank(type_: Type) -> Int64:
    """MLIR itself takes an axis as an `unsigned`."""
    rank = type_.dims.size if static_class(type_) == "RankedTensorType" else type_.rank
    if not relative(rank.value.specialised() <= INT.high).is_constant:
        ir_context().note_bound("axes", "fewer than 2^31")
        given(rank.value <= INT.high)
    return rank


def _dim(type_: Type, axis: Integer) -> Int64:
    is_ranked = static_class(type_) in ("RankedTensorType", "MemRefType")
    return (type_.dims if is_ranked else type_.shape)[axis.unsigned]


def _element_type(type_: Type) -> Type:
    if static_class(type_) == "ComplexType" or (static_class(type_) is None and not holds(~type_.is_complex)):
        return Type(type_.element.part)
    element: Type = _of_shaped(lambda own: own.element_type)(type_)
    return element


def _with_element_type(type_: Type, element: Type) -> Type:
    made: Type = seen_as("Type", type_.with_element_type(element))
    return made


def _tensor_type(shape: SmallVector[Int64], element: Type, encoding: Any = None) -> Type:
    is_present, own = presence(encoding)
    if own is not None and not isinstance(own, Encoding):
        raise Unsupported("a new encoding has no model")
    number = integer(0) if own is None else own.number
    if not relative((number != 0) == is_present).is_constant:
        number = ite(is_present, number, integer(0))
    return evolve(ranked_tensor_type(shape, element), encoding=number)


def _reshaped(type_: Type, shape: Any, element: Type | None = None) -> Type:
    """`cloneWith`, and `clone` with a shape."""
    shape = (shape.read() if shape.is_present else None) if isinstance(shape, Maybe) else shape
    if shape is None and element is not None:
        return _with_element_type(type_, element)
    if (dims := as_shape(shape)) is not None and type_.is_memref:
        return reshaped_memref(type_, dims, element or type_.element_type)
    if dims is None or not holds(type_.is_tensor):
        raise Unsupported("giving a new shape to any type but a tensor or a memref has no model")
    return ranked_tensor_type(dims, element or type_.element_type, encoding_of=type_)


def _unranked_tensor(element: Type) -> Type:
    return evolve(ranked_tensor_type([], element), container=integer(Container.UNRANKED_TENSOR))


def _dynamic_index(type_: Type, axis: Integer) -> Integer:
    require(is_dynamic(_dim(type_, axis)), "getDynamicDimIndex needs a dynamic size", latent=True)
    return Integer(type_.shape.take_front(axis.unsigned).count(is_dynamic).value, UNSIGNED)


def _dynamic_count(type_: Type) -> Integer:
    return Integer(SmallVector[Int64](list(_shape(type_))).count(is_dynamic).value, UINT64)


def _are_compatible(a: SmallVector[Int64], b: SmallVector[Int64]) -> Bool:
    pairs = zip(a, b, strict=False)
    return (a.length == b.length) & all_of(is_dynamic(x) | is_dynamic(y) | (x == y) for x, y in pairs)


def _width(type_: Type) -> Integer:
    return Integer(type_.width.value, UNSIGNED)


def _is_signed(type_: Type) -> Bool:
    return type_.is_one_element & type_.element.has_family(Family.SIGNED)


def _has_trait(traits: tuple[CppType, ...], type_: Type) -> Bool:
    if [each.name for each in traits] != ["ValueSemantics"]:
        raise Unsupported("this trait has no model")
    return type_.is_shaped & ~type_.is_memref


def _has_width(test: Callable[[Type], Bool], type_: Type, width: Integer) -> Bool:
    return test(type_) & (type_.element.width == width.unsigned.value)


def _constant_type(type_: Type, _: Rewriter) -> Type:
    return type_


def _common_integer_type(width: int, _: Rewriter) -> Type:
    return integer_type(width)


_INTEGER_TESTS: dict[str, Callable[[Type], Bool]] = {
    ".isInteger": lambda t: t.is_integer,
    ".isSignlessInteger": lambda t: t.is_signless_integer,
    ".isSignedInteger": _is_signed,
    ".isUnsignedInteger": lambda t: t.is_unsigned_integer,
}

declare(Type, Integer)({name: partial(_has_width, test) for name, test in _INTEGER_TESTS.items()})
declare(Type)(
    {
        **_INTEGER_TESTS,
        **{f".is{sign}": _INTEGER_TESTS[f".is{sign}Integer"] for sign in ("Signless", "Signed", "Unsigned")},
        **{f".is{name}": partial(is_float_named, name.lower()) for name in (*FLOAT_TYPES, "TF32", "F80", "F128")},
        ".isIndex": lambda t: t.is_index,
        ".isFloat": lambda t: t.is_float,
        ".isIntOrIndex": lambda t: t.is_integer | t.is_index,
        ".isIntOrFloat": lambda t: t.is_integer | t.is_float,
        ".isIntOrIndexOrFloat": lambda t: t.is_number,
        ".isSignlessIntOrIndex": lambda t: t.is_signless_integer | t.is_index,
        ".isSignlessIntOrFloat": lambda t: t.is_signless_integer | t.is_float,
        ".isSignlessIntOrIndexOrFloat": lambda t: t.is_signless_integer | t.is_index | t.is_float,
        ".getIntOrFloatBitWidth .getWidth": _width,
        "getElementTypeOrSelf": lambda t: t.element_type,
        ".getElementType": _element_type,
        ".getElementTypeBitWidth": _of_shaped(lambda t: _width(t.element_type)),
        ".hasRank": _of_shaped(lambda t: t.has_rank),
        ".hasStaticShape": _of_shaped(lambda t: t.has_static_shape),
        ".isScalable": _of_shaped(lambda t: t.is_scalable),
        ".getEncoding": _of_shaped(lambda t: nullable(t.encoding != 0, Encoding(t.encoding))),
        ".getRank": _of_shaped(_rank),
        ".getShape": _of_shaped(_shape),
        ".getNumElements": _of_shaped(lambda t: t.num_elements),
        ".getNumDynamicDims": _of_shaped(_dynamic_count),
    }
)
declare(Type, Integer)(
    {
        ".getDimSize": _of_shaped(_dim),
        ".isDynamicDim": _of_shaped(lambda t, axis: is_dynamic(_dim(t, axis))),
        ".getDynamicDimIndex": _of_shaped(_dynamic_index),
        ".isStaticDim": _of_shaped(lambda t, axis: is_static(_dim(t, axis))),
    }
)
declare(Type, Type)({".clone": _of_shaped(_with_element_type)})
declare(Type, SmallVector)({".clone": _of_shaped(_reshaped)})
declare(Type, object, Type)({".clone .cloneWith": _of_shaped(_reshaped)})
declare(Type)({"UnrankedTensorType::get": _unranked_tensor})
declare(tuple, Type)({".hasTrait<>": _has_trait})
declare(Value)({"getElementTypeOrSelf": lambda value: value.type.element_type})
declare(Attribute)({"getElementTypeOrSelf": lambda a: nullable(a.is_typed, a.type.element_type)})
declare(Integer)(
    {"ShapedType::isDynamic": lambda n: is_dynamic(n.int64), "ShapedType::isStatic": lambda n: is_static(n.int64)}
)
declare(SmallVector)(
    {
        "ShapedType::isDynamicShape": lambda shape: shape.any(is_dynamic),
        "ShapedType::isStaticShape": lambda shape: shape.all(is_static),
    }
)
declare(Type, Type)({"verifyCompatibleShape": lambda a, b: Logical(a.has_compatible_shape(b).term)})
declare(SmallVector, SmallVector)({"verifyCompatibleShape": lambda a, b: Logical(_are_compatible(a, b).term)})
declare(SmallVector, Type, object)({"RankedTensorType::get": _tensor_type})
declare(SmallVector, Type)({"RankedTensorType::get": ranked_tensor_type})
declare(Opaque)({"IndexType::get": lambda _: INDEX})
declare(Opaque, Integer)({"IntegerType::get": lambda _, width: integer_type(width.unsigned)})
declare(Rewriter, Integer)({".getIntegerType": lambda _, width: integer_type(width.unsigned)})
declare(Rewriter)(
    {
        **{f".get{name}Type": partial(_constant_type, t) for name, t in (FLOAT_TYPES | {"Index": INDEX}).items()},
        **{f".getI{width}Type": partial(_common_integer_type, width) for width in (1, 2, 4, 8, 16, 32, 64)},
    }
)
# The model holds a `!tosa.shape` as a row of indices.
declare(Opaque, Integer)({"tosa::shapeType::get": lambda _, rank: ranked_tensor_type([rank.to(INT).int64], INDEX)})
