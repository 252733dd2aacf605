"""`Type` and its subclasses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.int64 import Int64, is_dynamic, is_static
from verify.base.small_vector import SmallVector
from verify.cpp.classes import FLOAT_TYPES, is_float_named
from verify.cpp.integers import UINT64, UNSIGNED, Integer
from verify.cpp.objects import Encoding, Opaque, ShapedInterface, unqualified
from verify.cpp.overloads import declare
from verify.ir.attributes import Attribute
from verify.ir.elements import Family
from verify.ir.ssa import Value
from verify.ir.types import INDEX, Type, integer_type, ranked_tensor_type
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool


def _of_shaped(method: Callable[..., Any]) -> Callable[..., Any]:
    def checked(type_: Type, *arguments: Any) -> Any:
        if not type_.is_shaped:
            raise Unsupported("only a ShapedType has this method, so it needs a cast")
        return method(type_, *arguments)

    return checked


def _shape(type_: Type) -> SmallVector[Int64]:
    return SmallVector() if isinstance(type_, ShapedInterface) and type_.is_unranked else type_.shape


def _width(type_: Type) -> Integer:
    return Integer(type_.width.value, UNSIGNED)


def _is_signed(type_: Type) -> Bool:
    return type_.is_one_element & type_.element.has_family(Family.SIGNED)


def _has_trait(traits: tuple[str, ...], type_: Type) -> Bool:
    if tuple(map(unqualified, traits)) != ("ValueSemantics",):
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
        ".getElementType": lambda t: Type(t.element.part) if t.is_complex else _of_shaped(lambda t: t.element_type)(t),
        ".getElementTypeBitWidth": _of_shaped(lambda t: _width(t.element_type)),
        ".hasRank": _of_shaped(lambda t: t.has_rank),
        ".hasStaticShape": _of_shaped(lambda t: t.has_static_shape),
        ".isScalable": _of_shaped(lambda t: t.is_scalable),
        ".getEncoding": _of_shaped(lambda t: Encoding(t.encoding)),
        ".getRank": _of_shaped(lambda t: t.rank),
        ".getShape": _of_shaped(_shape),
        ".getNumElements": _of_shaped(lambda t: t.num_elements),
        ".getNumDynamicDims": _of_shaped(lambda t: Integer(_shape(t).count(is_dynamic).value, UINT64)),
    }
)
declare(Type, Integer)(
    {
        ".getDimSize": _of_shaped(lambda t, axis: t.shape[axis.unsigned]),
        ".isDynamicDim": _of_shaped(lambda t, axis: is_dynamic(t.shape[axis.unsigned])),
        ".isStaticDim": _of_shaped(lambda t, axis: is_static(t.shape[axis.unsigned])),
    }
)
declare(Type, Type)({".clone": _of_shaped(Type.with_element_type)})
declare(tuple, Type)({".hasTrait<>": _has_trait})
declare(Value)({"getElementTypeOrSelf": lambda value: value.type.element_type})
declare(Attribute)({"getElementTypeOrSelf": lambda a: a.type.element_type if a.is_typed else None})
declare(Integer)(
    {"ShapedType::isDynamic": lambda n: is_dynamic(n.int64), "ShapedType::isStatic": lambda n: is_static(n.int64)}
)
declare(SmallVector)(
    {
        "ShapedType::isDynamicShape": lambda shape: shape.any(is_dynamic),
        "ShapedType::isStaticShape": lambda shape: shape.all(is_static),
    }
)
declare(Type, Type)({"verifyCompatibleShape": Type.has_compatible_shape})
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
