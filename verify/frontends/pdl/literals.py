"""The types and attributes that a pattern spells out."""

from __future__ import annotations

import re
from functools import reduce
from typing import Any

from verify.asm.constants import read_constant
from verify.asm.types import read_type
from verify.base.errors import Unsupported
from verify.cpp.enums import FAST_MATH, INDEX_PREDICATE, OVERFLOW
from verify.cpp.objects import Opaque
from verify.ir.types import Type
from verify.smt.terms.values import Bool

_FLAGS = {"#arith.overflow": OVERFLOW, "#arith.fastmath": FAST_MATH}


def _without_encoding(type_: Type, text: str) -> Type:
    """A counterexample could not print the same one."""
    if type_.has_encoding:
        raise Unsupported(f"the encoding in {text}")
    return type_


def type_literal(text: str) -> Type:
    return _without_encoding(read_type(text), text)


def attribute_literal(text: str) -> Any:
    if text in ("", "unit"):
        return Opaque.UNIT_ATTRIBUTE
    head, _, contents = text.removesuffix(">").partition("<")
    if head in _FLAGS:
        cases = [_FLAGS[head].case(symbol.strip()) for symbol in contents.split(",")]
        return reduce(lambda a, b: a.bitwise(Bool.__or__, b), cases).attribute
    if found := re.fullmatch(r"#index\W+cmp_predicate\W+(\w+)>", text):
        return INDEX_PREDICATE.case(found[1]).attribute
    # An array leaves out `f64`.
    constant = read_constant(f"{text} : f64" if re.fullmatch(r"-?\d+\.\S*", text) else text, {})
    _without_encoding(constant.type, text)
    return constant
