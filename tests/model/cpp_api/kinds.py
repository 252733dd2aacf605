"""The kinds of argument: each is a C++ type, a pool of texts, and how the model reads one."""

from collections.abc import Callable
from functools import cache, partial

from attrs import Factory, evolve, frozen

from cpp_api import pools
from cpp_api.constants import attribute
from cpp_api.runs import quietly
from cpp_api.source_ir import affine_map, source
from verify.asm.types import read_type
from verify.base.small_vector import SmallVector
from verify.cpp.api import classes
from verify.cpp.api.producers import op_classes
from verify.cpp.values.cpp_types import Category
from verify.cpp.values.enums import Case, enum_named
from verify.cpp.values.integers import KINDS
from verify.cpp.values.merging import settled
from verify.cpp.values.objects import Producer
from verify.definition.attribute_values import enum_value
from verify.dialects import registry
from verify.ir.mixed import mixed
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.smt.terms.values import boolean
from verify.smt.terms.words import Word


@frozen(eq=False)
class Kind:
    cpp: str
    pool: dict[str, tuple[str, ...]]
    read: Callable[[str], object]
    """Gives what our interpreter holds for a text."""
    corners: dict[str, tuple[str, ...]] = Factory(dict)
    """A part of the pool that is tried in every combination."""


def _integer(cpp, pool=None):
    kind = KINDS[cpp]
    corners = pool or pools.integer_corners(kind.low, kind.high)
    return Kind(cpp, pool or pools.integers(kind.low, kind.high), lambda text: kind.of(int(text)), corners)


def _apint(text):
    value, width = text.split(" : i")
    return APInt(Word.of(int(width), int(value)))


def _apfloat(text):
    return APFloat.of(attribute(text).first, attribute(text).type.element)


def _value(text):
    return source(text).value


def _mixed(text):
    return mixed(_value(text) if text.startswith("func") else int(text))


def _list(cpp, pool, read=int):
    return Kind(cpp, pool, lambda text: SmallVector(map(read, text.split(";") if text else [])))


_OF_ARITH = (
    "IntegerOverflowFlags",
    "FastMathFlags",
    "IndexCmpPredicate",
    "CmpIPredicate",
    "CmpFPredicate",
    "RoundingMode",
)
ENUMS = {name: quietly(partial(enum_named, name)) for name in _OF_ARITH}


def _enum(enum):
    count = 1 << max(number for *_, number in enum.cases).bit_length() if enum.has_flags else len(enum.cases)
    return Kind(enum.name, pools.untagged(range(count)), lambda text: Case(enum, enum_value(enum, int(text))))


_KINDS = {
    **{name: _integer(name) for name in KINDS},
    **{name: _enum(enum) for name, enum in ENUMS.items()},
    "Width": _integer("unsigned", pools.WIDTHS),
    "Small": _integer("int64_t", pools.SMALL),
    "Size": _integer("int64_t", pools.SIZES),
    "Key": _integer("int64_t", pools.KEYS),
    "bool": Kind("bool", pools.untagged((0, 1)), lambda text: boolean(text == "1"), pools.untagged((0, 1))),
    "double": Kind("double", pools.DOUBLES, float),
    "APInt": Kind("APInt", pools.APINTS, _apint, pools.APINT_CORNERS),
    "APFloat": Kind("APFloat", pools.FLOATS, _apfloat, pools.FLOAT_CORNERS),
    "List": _list("ArrayRef<int64_t>", pools.LISTS),
    "Few": _list("ArrayRef<int64_t>", pools.FEW_LISTS),
    "Shape": _list("ArrayRef<int64_t>", pools.SHAPES),
    "Axes": _list("ArrayRef<int64_t>", pools.AXES),
    "Indices": _list("ArrayRef<uint64_t>", pools.INDICES),
    "AffineMap": Kind("AffineMap", pools.MAPS, affine_map),
    "Type": Kind("Type", pools.TYPES, read_type),
    "BasicFloat": Kind("FloatType", {name: pools.TYPES[name] for name in pools.FLOAT_FORMATS}, read_type),
    "MemRef": Kind("MemRefType", pools.MEMREFS, lambda text: classes.seen_as("MemRefType", read_type(text))),
    "Scalar": Kind("Type", pools.SCALARS, read_type),
    "Attribute": Kind("Attribute", pools.ATTRIBUTES, attribute),
    "Value": Kind("Value", pools.VALUES, _value),
    "Argument": Kind("Value", pools.ARGUMENTS, _value),
    "Index": Kind("Value", pools.INDEX_VALUES, _value),
    "Result": Kind("Value", pools.OPS, _value),
    "Mixed": Kind("OpFoldResult", pools.MIXED, _mixed),
    "MixedList": _list("ArrayRef<OpFoldResult>", pools.MIXED_LISTS, _mixed),
    "ArithOp": Kind("Operation *", pools.ARITH_OPS, lambda text: source(text).op),
    "Producer": Kind("Operation *", pools.ARITH_OPS, lambda text: Producer(_value(text), may_be_null=False)),
    "ShapedOp": Kind("Operation *", pools.SHAPED_OPS, lambda text: source(text).op),
}


def _narrowed(name):
    def view(text):
        return settled(classes.narrowed(wanted, base.read(text)))

    wanted = classes.handle_class(name) or op_classes(registry(), None)[name.removeprefix("mlir::")]
    if wanted.category is Category.OP:
        base = _KINDS["ArithOp" if name.startswith(("arith::", "mlir::index::")) else "ShapedOp"]
    else:
        base = _KINDS["Attribute" if name.endswith("Attr") else "Type"]
    return Kind(name, quietly(lambda: {text: tags for text, tags in base.pool.items() if view(text) is not None}), view)


@cache
def kind_of(name):
    """Beside those above: any class of types, attributes or ops; `Kind?`, which may be null; and `Kind<Class>`, a
    value whose type has that class."""
    if name.endswith("?"):
        base = kind_of(name[:-1])
        null = {"null": ()}
        return Kind(base.cpp, null | base.pool, lambda text: None if text == "null" else base.read(text))
    if name.endswith(">"):
        base, types = map(kind_of, name[:-1].split("<"))
        return evolve(base, pool={text: tags for text, tags in base.pool.items() if tags[1] in types.pool})
    return _KINDS.get(name) or _narrowed(name)
