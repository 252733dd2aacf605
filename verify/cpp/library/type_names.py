"""The types and constants of the modelled API, by their names."""

from __future__ import annotations

import re
from typing import Any

from verify.base.errors import Unsupported
from verify.base.int64 import DYNAMIC
from verify.cpp.api import classes, conversions
from verify.cpp.api.building import NAMED_ATTRIBUTE, TYPE_RANGE, VALUE_RANGE
from verify.cpp.api.ir_handles import Adaptor, Body, ImplicitLocBuilder, OperationState, Region
from verify.cpp.library import floats, matchers, memrefs, rewriter, support, vector_types
from verify.cpp.values import cpp_types as types
from verify.cpp.values.cpp_types import AUTO, Category, CppType
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import INT, INT64, KINDS, UNSIGNED, named_limit
from verify.cpp.values.objects import Maybe, Opaque, Semantics
from verify.cpp.values.vectors import Cursor
from verify.ir.affine import AffineExpr, AffineMap
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool, boolean


def _modelled(names: str, definition: Any) -> dict[str, CppType]:
    return {name: CppType(Category.MODELLED, name, definition=definition) for name in names.split()}


_TYPES: dict[str, CppType] = {
    **{name: types.integer_type(kind) for name, kind in KINDS.items()},
    **{each.name: each for each in (AUTO, types.VOID, types.BOOL, types.DOUBLE, types.FLOAT, types.LOGICAL_RESULT)},
    **{each.name: each for each in (types.FOLD_RESULT, types.OPERATION, NAMED_ATTRIBUTE, TYPE_RANGE)},
    **{each.name: each for each in (conversions.AP_INT, conversions.AP_SINT, conversions.AP_FLOAT)},
    "APFloatBase": conversions.AP_FLOAT,
    "OpOperand": conversions.OP_OPERAND,
    **dict.fromkeys(("ValueRange", "OperandRange", "ResultRange"), VALUE_RANGE),
    "MutableOperandRange": types.view_of(conversions.OP_OPERAND),
    **dict.fromkeys(("StringRef", "StringLiteral", "Twine", "string"), types.TEXT),
    **_modelled("Builder OpBuilder RewriterBase PatternRewriter", Rewriter),
    **_modelled("ImplicitLocOpBuilder", ImplicitLocBuilder),
    **_modelled("Location", Opaque.LOCATION),
    **_modelled("MLIRContext", Opaque.CONTEXT),
    **_modelled("InFlightDiagnostic", Opaque.STREAM),
    **_modelled("fltSemantics", Semantics),
    **_modelled("OperationState", OperationState),
    "detail::constant_int_predicate_matcher": CppType(
        Category.MODELLED, "constant_int_predicate_matcher", definition=matchers.Matcher
    ),
    **_modelled("Region", Region),
    **_modelled("Block", Body),
    **_modelled("AffineMap", AffineMap),
    **_modelled(" ".join(("AffineExpr", *classes.EXPRESSION_KINDS)), AffineExpr),
}
_TEMPLATES = {
    **dict.fromkeys(("SmallVector", "SmallVectorImpl", "vector"), (Category.VECTOR, "SmallVector")),
    **dict.fromkeys(("ArrayRef", "MutableArrayRef", "initializer_list"), (Category.VIEW, "ArrayRef")),
    **{name: (Category.OPTIONAL, name) for name in ("optional", "FailureOr")},
    **dict.fromkeys(("pair", "tuple"), (Category.TUPLE, "tuple")),
}
_MEMBER_TYPES = {
    "IntegerAttr::ValueType": conversions.AP_INT,
    "FloatAttr::ValueType": conversions.AP_FLOAT,
    "APFloat::opStatus": conversions.enum_type(floats.STATUS),
    "APFloat::cmpResult": conversions.enum_type(floats.ORDER),
    "APFloat::Semantics": conversions.enum_type(floats.FORMAT),
    "APFloat::roundingMode": conversions.enum_type(floats.ROUNDING),
}
_GUARD = CppType(Category.MODELLED, "InsertionGuard", definition=rewriter.InsertionGuard)
_ADAPTOR = CppType(Category.MODELLED, "FoldAdaptor", definition=Adaptor)
_CURSOR = CppType(Category.MODELLED, "iterator", definition=Cursor)
_CONSTANTS: dict[str, Any] = {
    "ShapedType::kDynamic": INT64.of(DYNAMIC),
    "IndexType::kInternalStorageBitWidth": UNSIGNED.of(64),
    "nullopt": Maybe(),
    "ignore": Opaque.IGNORE,
    "APFloat::IEK_NaN": INT.of(INT.low),
    "APFloat::IEK_Zero": INT.of(INT.low + 1),
    "APFloat::IEK_Inf": INT.of(INT.high),
    **{f"APFloat::rm{name}": Case.named(floats.ROUNDING, name) for name, *_ in floats.ROUNDING.cases},
    **{
        f"APFloat::{name}": Case.named(enum, name)
        for enum in (floats.STATUS, floats.ORDER, floats.FORMAT)
        for name, *_ in enum.cases
    },
}


def modelled_type(name: str, arguments: tuple[Any, ...] | None, is_of_llvm: bool) -> CppType | None:
    """`name` has no namespace."""
    if name in _TEMPLATES:
        category, own = _TEMPLATES[name]
        return CppType(category, own, (arguments or ())[: None if category is Category.TUPLE else 1])
    if name in ("function_ref", "function", "unique_function") and arguments:
        signature: CppType = arguments[0]
        return signature
    if name == "array" and arguments and len(arguments) == 2:
        return CppType(Category.VECTOR, name, arguments)
    if name == "TypedValue":
        return types.VALUE
    if name in ("TypeSwitch", "numeric_limits", "is_same", "is_void", "is_one_of") and arguments:
        return CppType(Category.MODELLED, name, arguments, definition=support.Switch)
    if name == "detail::op_matcher" and arguments:
        return CppType(Category.MODELLED, "op_matcher", arguments, definition=matchers.Matcher)
    if name == "RoundingMode" and is_of_llvm:
        return conversions.enum_type(floats.ROUNDING)
    return _TYPES.get(name) or classes.handle_class(name)


def member_type(owner: CppType, name: str) -> CppType | None:
    if name == "InsertionGuard" and owner.definition is Rewriter:
        return _GUARD
    if name == "Builder" and owner.name == "VectorType":
        return vector_types.BUILDER
    if name == "Builder" and owner.name == "MemRefType":
        return memrefs.BUILDER
    if name in ("operand_range", "result_range") and owner.category is Category.OP:
        return VALUE_RANGE
    if name == "Adaptor" and owner.category is Category.OP:
        # An op that has no results yet serves as one, since it has the same getters.
        return owner
    if name == "FoldAdaptor" and owner.category is Category.OP:
        return _ADAPTOR
    if re.fullmatch(r"(const_)?iterator|\w*ElementIterator", name) and owner.category is not Category.OP:
        return _CURSOR
    is_container = owner.category in (Category.VECTOR, Category.VIEW)
    return owner.item if name == "value_type" and is_container else _MEMBER_TYPES.get(f"{owner.name}::{name}")


def declaring_class(owner: CppType, name: str) -> str:
    """Each shaped type inherits the static members of `ShapedType`, and a splat those of `DenseElementsAttr`."""
    if re.fullmatch("kDynamic|is(Dynamic|Static)(Shape)?", name) and classes.converts_to(owner.name, "ShapedType"):
        return "ShapedType"
    return "DenseElementsAttr" if re.fullmatch("(Splat|DenseInt|DenseFP)ElementsAttr", owner.name) else owner.name


def trait(name: str, arguments: tuple[Any, ...]) -> Bool | None:
    """Such as `std::is_same`."""
    if name not in ("is_same", "is_void", "is_one_of"):
        return None
    first, *others = (*arguments, types.VOID) if name == "is_void" else arguments
    # A template argument that was deduced from a value may be a subclass of what is known of it.
    if AUTO in (first, *others) and name != "is_void":
        raise Unsupported("a type that was deduced cannot be compared")
    return boolean(first in others)


def modelled_constant(name: str) -> Any:
    return _CONSTANTS.get(name) or named_limit(name)
