"""`ElementsAttr` and `DenseElementsAttr`: reading their elements, and making one."""

from __future__ import annotations

from functools import partial
from typing import Any

from attrs import evolve, frozen

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, Int64
from verify.base.small_vector import SmallVector
from verify.cpp.api.classes import builtin, cast, seen_as, static_class
from verify.cpp.api.conversions import AP_FLOAT, AP_INT, item_type_of
from verify.cpp.api.getters import Constants
from verify.cpp.api.overloads import declare
from verify.cpp.library.attributes import float_attribute
from verify.cpp.values.conditions import holds, is_sure, relative
from verify.cpp.values.cpp_types import AUTO, BOOL, Category, CppType
from verify.cpp.values.integers import Integer, IntegerKind
from verify.cpp.values.machine import loaded, machine, on_machine
from verify.cpp.values.merging import presence
from verify.cpp.values.objects import APSInt, Maybe
from verify.cpp.values.vectors import Cursor, Run, Vector
from verify.ir.attributes import Attribute, static_count
from verify.ir.elements import Element, Family
from verify.ir.types import INDEX, Type, ranked_tensor_type
from verify.model import dense
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.model.folders import require_sparse_zero, state_count
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE, Bool, Int, given, integer, is_provable, ite, only_if
from verify.smt.terms.words import Word

_GET = "DenseElementsAttr::get"


@frozen(eq=False)
class RawData:
    """What `getRawData` gives."""

    attribute: Attribute


@frozen(eq=False, slots=False, kw_only=True)
class Elements(Vector):
    """What `getValues` gives. It can be indexed by coordinates too."""

    attribute: Attribute


def _with_elements(attribute: Attribute) -> Attribute:
    own: Attribute = (
        attribute
        if (static_class(attribute) or "").endswith("ElementsAttr")
        else cast(builtin("ElementsAttr"), attribute)
    )
    return own


def _count(attribute: Attribute) -> Int:
    count = static_count(_with_elements(attribute).type)
    if not relative(count <= INT64_MAX).is_constant:
        ir_context().note_bound("constants", "of fewer than 2^63 elements")
        given(attribute.has_elements.implies(count <= INT64_MAX))
    if count.is_constant:
        require(count <= INT64_MAX, "getNumElements must not overflow", lambda: attribute.type, latent=True)
    return count


def _is_interface(attribute: Attribute) -> bool:
    return static_class(attribute) in ("ElementsAttr", None)


def _holds_integers_of(kind: IntegerKind, element: Element) -> Bool:
    is_other_sign = element.has_sign & element.has_family(Family.UNSIGNED if kind.signed else Family.SIGNED)
    return element.is_integer_or_index & (element.width == kind.bits) & ~is_other_sign


def _can_read(wanted: CppType, attribute: Attribute) -> Bool:
    """Whether its elements can be read as that type."""
    element, is_listed = attribute.type.element, attribute.is_dense | attribute.is_sparse
    if wanted.category is Category.ATTRIBUTE:
        return is_listed
    if wanted in (AP_INT, AP_FLOAT):
        return is_listed & (element.is_float if wanted == AP_FLOAT else element.is_integer_or_index)
    if not holds(attribute.is_dense) or wanted.category not in (Category.BOOL, Category.INTEGER):
        raise Unsupported(f"reading these elements as {wanted} has no model")
    if wanted == BOOL:
        return element.is_integer_or_index & (element.width == 1)
    fits = _holds_integers_of(wanted.definition, element)
    if _is_interface(attribute):
        # It does not ask for the type of a buffer that is empty.
        return fits | (~attribute.holds_strings & (static_count(attribute.type) == 0))
    require(~attribute.holds_strings, "reading machine integers needs elements that have a width", latent=True)
    return fits


def _element(wanted: CppType, attribute: Attribute, offset: Int) -> Any:
    bits = attribute.lane(offset)
    match wanted.category:
        case Category.ATTRIBUTE:
            return cast(wanted, Attribute.uniform(attribute.type.element_type, bits))
        case Category.BOOL:
            return ~bits.equals(0)
        case Category.INTEGER:
            return Integer(bits.signed if wanted.definition.signed else bits.unsigned, wanted.definition)
    return APFloat.of(bits, attribute.type.element) if wanted == AP_FLOAT else APInt(bits)


def _range(wanted: CppType, attribute: Attribute) -> Elements:
    if wanted == AP_INT:
        require_sparse_zero([attribute])
    if (value := machine().extension(Constants).get(attribute.lane)) is not None:
        state_count([value])
    run = Run(_count(attribute), partial(_element, wanted, attribute))
    return Elements(wanted, head=run, is_view=True, attribute=attribute)


def _values(types: tuple[CppType, ...], attribute: Attribute) -> Elements:
    require(_can_read(types[0], attribute), "getValues needs elements that it can iterate")
    return _range(types[0], attribute)


def _try_values(types: tuple[CppType, ...], attribute: Attribute, as_cursor: bool = False) -> Maybe:
    can_read = relative(_can_read(types[0], attribute))
    # It makes its zero of that type before it looks at the elements.
    require(can_read | ~attribute.is_sparse, "a sparse constant must be read as its own kind of number", latent=True)
    with only_if(can_read):
        values = _range(types[0], attribute) if can_read.is_possible else None
    return Maybe(Cursor(values, integer(0)) if values and as_cursor else values, AUTO, can_read)


def _cursor(at_end: bool, types: tuple[CppType, ...], attribute: Attribute) -> Cursor:
    values = _values(types, attribute)
    return Cursor(values, values.size if at_end else integer(0))


def own_values(attribute: Attribute) -> Elements:
    """What a loop over a `DenseIntElementsAttr` or a `DenseFPElementsAttr` gives."""
    wanted = {"DenseIntElementsAttr": AP_INT, "DenseFPElementsAttr": AP_FLOAT}.get(static_class(attribute) or "")
    if wanted is None:
        raise Unsupported("this range has no model")
    return _values((wanted,), attribute)


def _at_coordinates(values: Elements, coordinates: SmallVector[Int64]) -> Any:
    return _element(values.item_type, dense.element_at(values.attribute, coordinates), integer(0))


def _is_splat(attribute: Attribute) -> Bool:
    """`ElementsAttr` takes any constant of one element for a splat."""
    if _is_interface(attribute):
        return ite(_with_elements(attribute).is_dense, attribute.is_splat, static_count(attribute.type) == 1)
    return attribute.is_splat


def _splat_value(types: tuple[CppType, ...], attribute: Attribute) -> Any:
    if static_class(attribute) != "SplatElementsAttr":
        require(_is_splat(attribute), "getSplatValue needs a splat", latent=attribute.is_dense)
    claim = f"getSplatValue<{types[0].name}> needs such elements"
    require(_can_read(types[0], attribute), claim, latent=attribute.is_dense)
    if _is_interface(attribute) and types[0].category is Category.INTEGER:
        require(static_count(attribute.type) > 0, f"getSplatValue<{types[0].name}> needs an element")
    if static_class(attribute) == "ElementsAttr" and types[0] == AP_INT:
        require_sparse_zero([attribute])
    return _element(types[0], attribute, integer(0))


def _bitcast(attribute: Attribute, element: Type) -> Attribute:
    own = attribute.type.element
    are_numbers = element.is_number & own.is_number
    if not holds(are_numbers | (element == attribute.type.element_type)):
        raise Unsupported("DenseElementsAttr::bitcast has a model only between numbers")
    same_width = ~are_numbers | (element.element.width == own.width)
    require(same_width, "DenseElementsAttr::bitcast needs an element type of the same width", latent=True)
    plain: Attribute = seen_as("Attribute", attribute)
    return evolve(plain, type=attribute.type.with_element_type(element))


def _from_raw_data(type_: Type, data: RawData) -> Attribute:
    own = data.attribute
    if not holds(own.type.element.equals(type_.element)):
        raise Unsupported("raw data that is read as another element type has no model")
    return dense.resize_splat(own, type_) if holds(own.is_splat) else dense.reshape_attr(own, type_)


def _bits_of(type_: Type, item: Any) -> Word:
    """Those of one element of a new constant."""
    element = type_.element_type
    item = item.number if isinstance(item, APSInt) else item
    if isinstance(item, APFloat):
        require(element.is_float, f"{_GET} needs a type of floats for floats", lambda: type_, latent=True)
        return float_attribute(element, item).first
    if isinstance(item, Bool | Integer):
        own = APInt(Word.of_bool(item) if isinstance(item, Bool) else Word.of(item.kind.bits, item.value))
        fits = element.element.is_integer_or_index & (element.element.width == own.bits.width)
        fits = _holds_integers_of(item.kind, element.element) if isinstance(item, Integer) else fits
        require(fits, f"{_GET} needs numbers of the element type", lambda: type_, latent=True)
        return own.bits
    if isinstance(item, APInt):
        # It takes any number that fits the whole bytes of an element, or the one bit of an `i1`.
        width = element.element.width
        room, is_same = ite(width == 1, integer(1), (width + 7) // 8 * 8), item.width.value == width
        fits = (element.is_integer | element.is_index) & (is_same if is_sure(is_same) else item.width.value <= room)
        require(fits, f"{_GET} needs integers that fit its elements", lambda: type_, latent=True)
        if is_sure(is_same):
            return Word(width, item.bits.raw)
        if not holds(item.width.value <= width):
            raise Unsupported("elements that are wider than their type have no model")
        return Word(width, item.bits.unsigned)
    is_present, attribute = presence(item)
    if not isinstance(attribute, Attribute | None):
        raise Unsupported("a constant of such elements has no model")
    require(is_present, f"{_GET} needs attributes that are not null")
    require(attribute is not None and dense.is_element_of(attribute, type_), dense.OF_THE_ELEMENT_TYPE, latent=True)
    return Word(element.element.width, attribute.first.raw if attribute else integer(0))


def _splat(type_: Type, item: Any) -> Attribute:
    dense.require_static(type_, _GET)
    return Attribute.uniform(type_, _bits_of(type_, item))


def _listed(type_: Type, items: Vector) -> Attribute:
    size, count = items.size, static_count(type_)
    if size.is_constant and size == 1:
        return _splat(type_, loaded(items.at(integer(0))))
    dense.require_static(type_, _GET)
    is_whole = size == count
    is_whole = ~FALSE if not is_whole.is_constant and is_provable(is_whole, across_axes=True) else is_whole
    require(is_whole | (size == 1), f"{_GET} needs a value for each element, or one for all", latent=True)
    if not items.is_open or size.is_constant:
        words = SmallVector.prefix(*items.mapped(lambda item: _bits_of(type_, loaded(item)), AUTO).packed())
        has_items = bool(words.slots())
        return Attribute.listed(
            type_,
            lambda at: words.at(ite(is_whole, at, integer(0))) if has_items else Word(type_.element.width, integer(0)),
        )
    with only_if((arbitrary := dense.arbitrary_offset()) < size):
        _bits_of(type_, sample := loaded(items.at(arbitrary, is_checked=False)))
        sample = sample.number if isinstance(sample, APSInt) else sample
        may_be_narrower = isinstance(sample, APInt) and not is_sure(sample.bits.width == type_.element.width)

    own = machine()

    def lane(offset: Int) -> Word:
        # It is asked for when the C++ has ended.
        with on_machine(own):
            item = presence(items.at(ite(is_whole, offset, integer(0)), is_checked=False))[1]
        if item is None:
            return Word(type_.element.width, integer(0))
        bits = (
            item.first if isinstance(item, Attribute) else item.number.bits if isinstance(item, APSInt) else item.bits
        )
        return Word(type_.element.width, bits.unsigned if may_be_narrower else bits.raw)

    if item_type_of(items).category in (Category.BOOL, Category.INTEGER):
        raise Unsupported("a constant of any number of machine integers has no model")
    return Attribute.listed(type_, lane)


def _index_tensor(_: Rewriter, numbers: Vector) -> Attribute:
    size, items = numbers.packed()
    listed = SmallVector.prefix(size, (Word.of(64, each.int64.value) for each in items))
    made = Attribute.listed(ranked_tensor_type([Int64(size)], INDEX), listed.at if items else lambda _: Word.of(64, 0))
    own: Attribute = seen_as("DenseIntElementsAttr", made)
    return own


declare(Attribute)(
    {
        ".getElementType": lambda a: _with_elements(a).type.element_type,
        ".getNumElements .size": lambda a: Integer(_count(a)),
        ".empty": lambda a: _count(a) == 0,
        ".isSplat": _is_splat,
        ".getRawData": RawData,
        ".begin": lambda a: Cursor(own_values(a), integer(0)),
        ".end": lambda a: Cursor(own_values(a), _count(a)),
    }
)
declare(tuple, Attribute)(
    {
        ".getSplatValue<>": _splat_value,
        ".getValues<>": _values,
        ".tryGetValues<>": _try_values,
        ".try_value_begin<>": partial(_try_values, as_cursor=True),
        ".value_begin<>": partial(_cursor, False),
        ".value_end<>": partial(_cursor, True),
    }
)
declare(Elements, SmallVector)({"[]": _at_coordinates})
declare(Attribute, SmallVector)({".isValidIndex": dense.is_valid_index})
declare(Attribute, Type)({".reshape": dense.reshape_attr, ".resizeSplat": dense.resize_splat, ".bitcast": _bitcast})
declare(Rewriter, Vector)({".getIndexTensorAttr": _index_tensor})
declare(Type, RawData)({"DenseElementsAttr::getFromRawBuffer": _from_raw_data})
declare(Type, Vector)({_GET: _listed})
declare(Type, object)({_GET: _splat})
