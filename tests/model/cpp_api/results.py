"""Puts what the model gave, and what the real library gave, in one form."""

import re

from cpp_api import constants
from cpp_api.kinds import ENUMS
from cpp_api.source_ir import affine_map
from verify.asm.types import read_type
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.cpp.api.overloads import from_model
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import Integer
from verify.cpp.values.objects import APSInt, Double, Maybe, Opaque
from verify.ir.affine import AffineMap
from verify.ir.attributes import Attribute, Form, static_count
from verify.ir.flags import FLAG_CLASSES
from verify.ir.mixed import Mixed
from verify.ir.ssa import Operation, Part, Value, uses_in
from verify.ir.types import Type
from verify.model.apfloat import APFloat, float_attr
from verify.model.apint import APInt
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import Bool, Int, integer

_FLAGS = {flags: ENUMS[name] for name, flags in FLAG_CLASSES.items()}


def _attribute(attribute):
    if attribute.is_poison:
        return "#ub.poison"
    form = Form.DENSE if attribute.is_dense & ~attribute.is_splat else Form(attribute.form.concrete())
    count = 1 if form is Form.UNIFORM else static_count(attribute.type).concrete()
    return form.name, str(attribute.type), *(attribute.lane(integer(n)).unsigned.concrete() for n in range(count))


def _value(value):
    if value.is_constant:
        return "result", 0, ("constant", _attribute(value.attribute), str(value.type))
    if (op := value.producer) is None:
        return "argument", int(re.search(r"\d+", value.name)[0]), str(value.type)
    return "result", [each is value for each in op.results].index(True), _op(op)


def _described_op(name, result_types, operands):
    """The model keeps the lists of operands of tensor and linalg in an order of its own."""
    return "op", name, result_types, sorted(operands, key=str) if name.startswith(("tensor.", "linalg.")) else operands


def _op(op):
    if op.results and not op.constant_result().has_form(Form.NONE):
        return "constant", _attribute(op.constant_result()), str(op.type)
    held = op.parts(Part.OPERAND)
    operands = [_value(value.resolved()) for each in held for used, value in uses_in(each) if used]
    return _described_op(op.name, [str(result.type) for result in op.results], operands)


def of_model(result, has_types=False):
    match result:
        case None | str():
            return result
        case Bool() | bool():
            return "true" if result else "false"
        case Integer():
            return "integer", result.value.concrete(), result.kind.bits, of_model(result.kind.signed)
        case Int64() | int():
            return int(result)
        case Int():
            return result.concrete()
        case APSInt():
            return "apsint", of_model(result.number), of_model(result.is_unsigned)
        case APInt():
            return "apint", result.bits.unsigned.concrete(), int(result.width)
        case APFloat():
            form = FORMATS[result.number.format.concrete()]
            return "apfloat", of_model(APInt(result.bits)), form.precision, form.max_exponent
        case Double():
            return of_model(result.number)
        case float():
            return of_model(APFloat.of(float_attr(read_type("f64"), result).first, read_type("f64").element))
        case Case() if result.is_attribute:
            return of_model(result.constant) if result.constant else ("attribute of", result.number.concrete())
        case Case():
            return "case", result.number.concrete()
        case _ if type(result) in _FLAGS:
            return Case(_FLAGS[type(result)], result).number.concrete()
        case Maybe():
            return of_model(result.held)
        case Opaque():
            return result.value
        case Type() | AffineMap():
            return str(result)
        case Attribute():
            return _attribute(result)
        case Value():
            return _value(result.resolved())
        case Operation():
            return _op(result)
        case Mixed():
            return of_model(result.literal if result.is_literal else result.value)
        case SmallVector() if has_types:
            return [of_model(from_model(item)) for item in result]
        case _:
            return [of_model(item, has_types) for item in result]


def _real_attribute(text):
    return text if text == "unit" else _attribute(constants.attribute(text))


def of_library(shown, has_types):
    """Without `has_types`, integers and the cases of enums are bare numbers, as they are in a rule."""
    if isinstance(shown, list):
        return [of_library(item, has_types) for item in shown]
    if isinstance(shown, bool):
        return of_model(shown)
    if not isinstance(shown, dict):
        return shown
    [(tag, parts)] = shown.items()
    readers = {"type": lambda text: str(read_type(text)), "map": lambda text: str(affine_map(text))}
    try:
        if read := (readers | {"attribute": _real_attribute}).get(tag):
            return read(parts[0])
    except Unsupported:
        return f"{parts[0]}, which has no model"
    if tag == "literal":
        return of_library(parts[has_types], has_types)
    if tag == "op":
        return _described_op(*of_library(parts, has_types))
    return parts[0] if tag in ("integer", "case") and not has_types else (tag, *of_library(parts, has_types))
