"""Turns a type constraint into a set of types, where its C++ only combines tests of builtin types."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from functools import reduce

from verify.ir.type_sets import EVERY_TYPE, TypeSet
from verify.ods.records import Record
from verify.smt.terms.float_encodings import FLOAT_FORMATS

_SHAPED = "vector tensor unranked_tensor memref unranked_memref"
_RANKED = "vector tensor memref"
_CLASSES = {
    "IndexType": "scalar of index",
    "IntegerType": "scalar of i si ui",
    "FloatType": "scalar of float",
    "ComplexType": "scalar of complex",
    "ShapedType": f"{_SHAPED} of any",
    "TensorType": "tensor unranked_tensor of any",
    "RankedTensorType": "tensor of any",
    "UnrankedTensorType": "unranked_tensor of any",
    "VectorType": "vector of any",
    "MemRefType": "memref of any",
    "UnrankedMemRefType": "unranked_memref of any",
    "BaseMemRefType": "memref unranked_memref of any",
    **{f"Float{form.name[1:]}Type": f"scalar of {form.name}" for form in FLOAT_FORMATS if form.name[0] == "f"},
}
_NO_TYPE = TypeSet.of("")
_COMPLEX_PART = "cast<ComplexType>($_self).getElementType()"
_SELF = r"(?:cast<\w+>\(\$_self\)|\$_self)"
_TESTS = {
    "true": str(EVERY_TYPE),
    r"isSignlessInteger\((\d*)\)": r"scalar of i\1",
    r"isSignedInteger\((\d*)\)": r"scalar of si\1",
    r"isUnsignedInteger\((\d*)\)": r"scalar of ui\1",
    r"isInteger\((\d*)\)": r"scalar of i\1 si\1 ui\1",
    r"isSignlessIntOrIndex\(\)": "scalar of i index",
    r"isF(16|32|64|80|128)\(\)": r"scalar of f\1",
    r"isBF16\(\)": "scalar of bf16",
    r"hasTrait<ValueSemantics>\(\)": "vector tensor unranked_tensor of any",
    r"hasRank\(\)": f"{_RANKED} of any",
    r"hasStaticShape\(\)": f"{_RANKED} of any with static",
    r"getRank\(\)==(\d+)": rf"{_RANKED} of any with rank=\1",
    r"getRank\(\)>=(\d+)": rf"{_RANKED} of any with rank>=\1",
    r"getRank\(\)>0": f"{_RANKED} of any with rank>=1",
    rf"all_of\({_SELF}\.getShape\(\),\[\]\(autov\){{returnv!=0;}}\)": f"{_RANKED} of any with nonzero",
    rf"all_of\({_SELF}\.getShape\(\),\[\]\(autov\){{returnv==1;}}\)": f"{_RANKED} of any with ones",
}
"""By the text of a test without spaces and namespaces. A test of the model checks each against the C++ interpreter."""


def bare(text: str) -> str:
    return re.sub(r"\s+|(?:::)?\b(?:mlir|llvm)::", "", text)


def _leaf(text: str, others: Mapping[str, str]) -> TypeSet | None:
    # `CPred` puts its text in brackets.
    text = bare(text)[1:-1]
    if (found := re.fullmatch(r"isa<(\w+)>\(\$_self\)", text)) and found[1] in _CLASSES:
        return TypeSet.of(_CLASSES[found[1]])
    for pattern, types in (_TESTS | dict(others)).items():
        if found := re.fullmatch(rf"(?:{_SELF}\.)?{pattern}", text):
            return TypeSet.of(found.expand(types))
    return None


def type_set(predicate: Record, others: Mapping[str, str]) -> TypeSet | None:
    """The types of which `predicate` holds. `others` is like `_TESTS`, for the types of other dialects."""
    if not predicate.is_a("CombinedPred"):
        return _leaf(predicate["predExpr"], others)
    kind, children = predicate["kind"].name, predicate["children"]
    if (
        kind == "PredCombinerConcat"
        and "getElementType()" in predicate["suffix"]
        and "elementType" in predicate["prefix"]
    ):
        # A lambda that is called on the element type.
        is_plain = children[0].is_a("SubstLeaves") and children[0]["replacement"] == "elementType"
        elements = type_set(children[0]["children"][0], others) if is_plain else None
        return elements and elements.as_elements()
    if kind == "PredCombinerSubstLeaves" and bare(predicate["replacement"]) == _COMPLEX_PART:
        floats = type_set(children[0], others) if predicate["pattern"] == "$_self" else None
        return floats and floats.as_complex_parts()
    parts = [type_set(child, others) for child in children]
    if kind == "PredCombinerAnd" and _NO_TYPE in parts:
        return _NO_TYPE
    if kind not in ("PredCombinerAnd", "PredCombinerOr") or None in parts:
        return None
    known = filter(None, parts)
    return (
        reduce(operator.and_, known, EVERY_TYPE) if kind == "PredCombinerAnd" else reduce(operator.or_, known, _NO_TYPE)
    )


def split(predicate: Record, others: Mapping[str, str]) -> tuple[TypeSet, list[Record]]:
    """A set that has all the types of which `predicate` holds, and what else must hold of those, in its order."""
    if (exact := type_set(predicate, others)) is not None:
        return exact, []
    if not predicate.is_a("And"):
        return EVERY_TYPE, [predicate]
    parts = [split(child, others) for child in predicate["children"]]
    return reduce(operator.and_, (types for types, _ in parts), EVERY_TYPE), [each for _, own in parts for each in own]
