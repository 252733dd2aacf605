"""MLIR's own predicates, over the places of a rule. The plainest come first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations, permutations, product

from attrs import frozen

from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.ir.attributes import Attribute
from verify.ir.flags import CmpFPredicate, FastMathFlags, OverflowFlags, Predicate
from verify.ir.mixed import Mixed
from verify.ir.ssa import Operation, Value
from verify.smt.terms.values import Bool, Int
from verify.suggest.places import Binding, Place, Spelling, enum_of
from verify.symbolic.source import Input

Table = Sequence[tuple[str, str]]
"""Each predicate in Python and in C++. `{0}` and `{1}` are what it is about."""

_SHAPED, _ELEMENT = "cast<ShapedType>({0})", "getElementTypeOrSelf({0})"
_RANKED = f"isa<ShapedType>({{0}}) && {_SHAPED}.hasRank()"
_BITS = f"({_ELEMENT}.isIntOrFloat() ? {_ELEMENT}.getIntOrFloatBitWidth() : 64)"
_WIDTH = "when({0}.element_type.is_integer | {0}.element_type.is_float, lambda: {0}.element_type.width, 64)"
_RANK = "when({0}.has_rank, lambda: {0}.rank, -1)"
_CPP_RANK = f"({_RANKED} ? {_SHAPED}.getRank() : -1)"


def _second(template: str) -> str:
    return template.replace("{0}", "{1}")


_AS_SIZE = "getConstantIntValue(entry).value_or(ShapedType::kDynamic)"
_OF_TYPE: Table = (
    ("{0}.has_static_shape", f"isa<ShapedType>({{0}}) && {_SHAPED}.hasStaticShape()"),
    ("{0}.is_shaped", "isa<ShapedType>({0})"),
    ("{0}.is_ranked_tensor", "isa<RankedTensorType>({0})"),
    ("{0}.is_unranked_tensor", "isa<UnrankedTensorType>({0})"),
    ("{0}.is_memref", "isa<BaseMemRefType>({0})"),
    ("{0}.has_encoding", "isa<RankedTensorType>({0}) && cast<RankedTensorType>({0}).getEncoding()"),
    ("{0}.element_type.is_index", f"{_ELEMENT}.isIndex()"),
    ("{0}.element_type.is_float", f"isa<FloatType>({_ELEMENT})"),
    ("{0}.element_type.is_number", f"{_ELEMENT}.isIntOrIndexOrFloat()"),
    ("{0}.element_type.is_complex", f"isa<ComplexType>({_ELEMENT})"),
    ("{0}.element_type.is_signless_integer", f"{_ELEMENT}.isSignlessInteger()"),
    ("{0}.is_scalable", "isa<VectorType>({0}) && cast<VectorType>({0}).isScalable()"),
    *((f"{{0}}.element_type == integer_type({bits})", f"{_ELEMENT}.isSignlessInteger({bits})") for bits in (0, 1)),
    *((f"{_WIDTH} > {bits}", f"{_BITS} > {bits}") for bits in (64, 32, 16, 8)),
    *((f"{{0}}.has_rank and {{0}}.rank == {n}", f"{_RANKED} && {_SHAPED}.getRank() == {n}") for n in (0, 1)),
)
_SIZES = f"{_RANKED} && llvm::"
_OF_SIZES: Table = (
    ("{0}.has_rank and {0}.shape.contains(0)", f"{_SIZES}is_contained({_SHAPED}.getShape(), 0)"),
    ("{0}.has_rank and {0}.shape.all(is_dynamic)", f"{_SIZES}all_of({_SHAPED}.getShape(), ShapedType::isDynamic)"),
    (
        "{0}.has_rank and {0}.shape.count(is_dynamic) > 1",
        f"{_SIZES}count_if({_SHAPED}.getShape(), ShapedType::isDynamic) > 1",
    ),
    (
        "{0}.has_rank and {0}.shape.any(lambda size: size >= 1 << 15)",
        f"{_SIZES}any_of({_SHAPED}.getShape(), [](int64_t size) {{{{ return size >= 1 << 15; }}}})",
    ),
)
_OF_TYPES: Table = (
    ("{0} == {1}", "{0} == {1}"),
    ("{0}.element_type == {1}.element_type", f"{_ELEMENT} == {_second(_ELEMENT)}"),
    (
        "{0}.has_same_shape({1})",
        f"(isa<ShapedType>({{0}}) ? {_SHAPED}.clone({_second(_ELEMENT)}) == {{1}} : !isa<ShapedType>({{1}}))",
    ),
    ("{0}.has_compatible_shape({1})", "succeeded(verifyCompatibleShape({0}, {1}))"),
    (f"{_RANK} == {_second(_RANK)}", f"{_CPP_RANK} == {_second(_CPP_RANK)}"),
)
_OF_ORDERED_TYPES: Table = ((f"{_WIDTH} < {_second(_WIDTH)}", f"{_BITS} < {_second(_BITS)}"),)
_OF_TYPE_AND_LIST: Table = (
    (
        "{0}.has_rank and {0}.shape.take_back({1}.size).contains(0)",
        f"{_SIZES}is_contained({_SHAPED}.getShape().take_back({{1}}.size()), 0)",
    ),
    (
        "{0}.has_rank and {0}.shape == {1}.map(lambda entry: entry.constant_or(DYNAMIC))",
        f"{_SIZES}equal({_SHAPED}.getShape(), llvm::map_range({{1}}, [](auto entry) {{{{ return {_AS_SIZE}; }}}}))",
    ),
)
_OF_VALUE: Table = (
    ("is_zero({0})", "matchPattern({0}, m_Zero())"),
    ("is_one({0})", "matchPattern({0}, m_One())"),
    ("{0}.is_constant", "matchPattern({0}, m_Constant())"),
)
_OF_ATTRIBUTE: Table = (
    ("{0}.is_poison", "isa<ub::PoisonAttr>({0})"),
    ("{0}.is_resource", "isa<DenseResourceElementsAttr>({0})"),
    ("{0}.is_sparse", "isa<SparseElementsAttr>({0})"),
    ("{0}.is_typed", "isa<TypedAttr>({0})"),
    ("{0}.is_splat", "isa<SplatElementsAttr>({0})"),
)
_OF_INTEGER: Table = (
    ("{0} == -1", "{0}->isAllOnes()"),
    ("{0}.width > 0 and {0}.is_min_signed", "{0}->getBitWidth() > 0 && {0}->isMinSignedValue()"),
    ("{0}.slt(0)", "{0}->isNegative()"),
    ("not {0}.slt(0)", "{0}->isNonNegative()"),
)
_OF_INTEGERS: Table = tuple(
    (
        f"{{0}}.width == {{1}}.width and not {{0}}.{name}({{1}})[1]",
        f"{{0}}->getBitWidth() == {{1}}->getBitWidth() && "
        f"[&] {{{{ bool overflow; (void){{0}}->{name}(*{{1}}, overflow); return !overflow; }}}}()",
    )
    for name in ("sadd_ov", "uadd_ov", "ssub_ov", "smul_ov")
)
_OF_FLOAT: Table = (("not {0}.is_nan", "!{0}->isNaN()"), ("not {0}.is_zero", "!{0}->isZero()"))
_ENTRY = "getConstantIntValue(entry)"
_OF_ENTRY: Table = (
    ("is_zero(entry)", "isZeroInteger(entry)"),
    ("is_one(entry)", "isOneInteger(entry)"),
    ("entry.is_constant", f"{_ENTRY}.has_value()"),
    ("entry.is_literal", "isa<Attribute>(entry)"),
    ("entry.constant_or(0) < 0", f"{_ENTRY}.value_or(0) < 0"),
    ("(entry.constant_or(0) < 0) | (entry.constant_or(0) >= 1 << 15)", f"uint64_t({_ENTRY}.value_or(0)) >= 1 << 15"),
)
_OF_NUMBER: Table = (("entry == 0", "entry == 0"), ("entry < 0", "entry < 0"))
_COMPARISONS: dict[str, type[IntEnum]] = {"arith.cmpi": Predicate, "arith.cmpf": CmpFPredicate, "index.cmp": Predicate}
"""The Python API's names for their predicates. By op, since a user's enum may have the name of one of theirs."""


@frozen(cache_hash=True)
class Atom:
    """One predicate of some places, such as "the result has a static shape"."""

    spelling: Spelling
    needs: tuple[Binding, ...]
    about: tuple[str, ...]
    """The Python of its places. It reads nothing else."""


def _atoms(table: Table, *places: Place) -> Iterator[Atom]:
    needs = tuple(dict.fromkeys(binding for place in places for binding in place.needs))
    there = [place.spelling for place in places if place.needs and not place.needs[-1].is_op]
    for python, cpp in table:
        python = "".join(f"{each.python} is not None and " for each in there) + python
        cpp = "".join(f"{each.cpp} && " for each in there) + cpp
        names = [place.spelling for place in places]
        about = tuple(each.python for each in names)
        yield Atom(Spelling(python.format(*about), cpp.format(*(each.cpp for each in names))), needs, about)


def _quantified(table: Table, variable: str) -> Table:
    return [
        (
            f"{{0}}.{each}(lambda {variable}: {python})",
            f"llvm::{each}_of({{0}}, [](auto {variable}) {{{{ return {cpp}; }}}})",
        )
        for python, cpp in table
        for each in ("all", "any")
    ]


def _type_of(place: Place) -> Place:
    python, cpp = place.spelling.python.removesuffix(".result"), place.spelling.cpp
    return Place(Spelling(f"{python}.type", f"{cpp}.getType()"), place.needs, place.held.type)


def _constant_of(place: Place, kind: str, python: str, cpp_class: str, matcher: str) -> Place:
    name = f"{place.spelling.python.removeprefix('op.').replace('.', '_')}_{kind}"
    result = "Attribute" if kind == "attribute" else f"std::optional<{cpp_class.partition(' ')[0]}>"
    matches = (
        "".join(f"{op.name} && " for op in place.needs[-1:]) + f"matchPattern({place.spelling.cpp}, {matcher}(&value))"
    )
    declared = cpp_class.replace(" ", " value", 1)
    cpp = f"[&]() -> {result} {{ {declared}; if ({matches}) return value; return {{}}; }}()"
    binding = Binding(name, Spelling(python.format(place.spelling.python), cpp), place.needs, is_op=False)
    return Place(Spelling(name, name), (*place.needs, binding), None)


def _of_comparison(op: type[Operation]) -> Table:
    enum = enum_of(op, "predicate")
    if enum is None or op.name not in _COMPARISONS:
        numbers = [number for *_, number in enum.cases] if enum else range(10)
        return [(f"{{0}} == {number}", f"int({{0}}) == {number}") for number in numbers]
    python, namespace = _COMPARISONS[op.name], op.name.partition(".")[0]
    return [
        (f"{{0}} == {python.__name__}.{python(number).name}", f"{{0}} == {namespace}::{enum.name}::{symbol}")
        for symbol, _, number in enum.cases
    ]


def _of_flags(place: Place) -> Iterator[Atom]:
    held = place.held
    if isinstance(held, OverflowFlags | FastMathFlags):
        enum = "IntegerOverflowFlags" if isinstance(held, OverflowFlags) else "FastMathFlags"
        names = ("nsw", "nuw") if isinstance(held, OverflowFlags) else ("nnan", "ninf", "nsz")
        tests = [(f"{{0}}.{name}", f"arith::bitEnumContainsAll({{0}}, arith::{enum}::{name})") for name in names]
        yield from _atoms([*tests, ("bool({0})", f"{{0}} != arith::{enum}::none")], place)
    elif isinstance(held, Bool):
        yield from _atoms([("{0}", "{0}")], place)
    elif isinstance(held, Int64 | Int) and place.owner and place.spelling.python.endswith(".predicate"):
        yield from _atoms(_of_comparison(place.owner), place)


def _of_list(place: Place) -> Iterator[Atom]:
    first = next(iter(place.held), None)
    yield from _atoms([("{0}.empty", "{0}.empty()")], place)
    if isinstance(first, Value):
        types = [(python.format("value.type"), cpp.format("value.getType()")) for python, cpp in _OF_TYPE[:6]]
        yield from _atoms(_quantified(types, "value"), place)
    elif isinstance(first, Mixed | Int64):
        yield from _atoms(_quantified(_OF_ENTRY if isinstance(first, Mixed) else _OF_NUMBER, "entry"), place)


def _of_constants(places: Sequence[Place]) -> Iterator[Atom]:
    integers = []
    for place in places:
        yield from _atoms(_OF_VALUE, place)
        yield from _atoms(_OF_ATTRIBUTE, _constant_of(place, "attribute", "{}.constant", "Attribute ", "m_Constant"))
        if place.held.type.element.is_float:
            number = _constant_of(place, "float", "float_constant({})", "APFloat (0.0)", "m_ConstantFloat")
            yield from _atoms(_OF_FLOAT, number)
        else:
            integers.append(_constant_of(place, "int", "constant_int({})", "APInt ", "m_ConstantInt"))
            yield from _atoms(_OF_INTEGER, integers[-1])
    for pair in permutations(integers, 2):
        yield from _atoms(_OF_INTEGERS, *pair)


def atoms_of(places: Sequence[Place], has_low_ranks: bool) -> Iterator[Atom]:
    """A test of every size needs a bound on rank, and so is left out unless the rule has one anyway."""
    typed = [_type_of(place) for place in places if isinstance(place.held, Value | Attribute)]
    # Two places whose types are one object have the same type in every run.
    types = list({id(place.held): place for place in reversed(typed)}.values())[::-1]
    for place in types:
        yield from _atoms([*_OF_TYPE, *(_OF_SIZES if has_low_ranks else ())], place)
    for pair in combinations(types, 2):
        yield from _atoms(_OF_TYPES, *pair)
    for place in places:
        yield from _of_list(place) if isinstance(place.held, SmallVector) else _of_flags(place)
    lists = [place for place in places if isinstance(place.held, SmallVector) and isinstance(place.held.at(0), Mixed)]
    for pair in product(types, lists):
        yield from _atoms(_OF_TYPE_AND_LIST, *pair)
    for pair in permutations(types, 2):
        yield from _atoms(_OF_ORDERED_TYPES, *pair)
    operands = (place for place in places if isinstance(place.held, Input) and place.held.asked_constant is not None)
    yield from _of_constants([place for place in operands if all(each.built is None for each in place.needs)])
