"""C++'s conversions, each with the rank by which it competes in overload resolution."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from attrs import evolve

from verify.base.errors import Unsupported
from verify.base.small_vector import SmallVector
from verify.cpp.api import classes
from verify.cpp.api.host_floats import at_precision, is_single
from verify.cpp.api.ir_handles import OpOperand, Parent, Terminator, User
from verify.cpp.api.producers import Interface, class_of, exists, implements
from verify.cpp.values import cpp_types as types
from verify.cpp.values.conditions import holds, insist, relative
from verify.cpp.values.cpp_types import AUTO, Category, CppType
from verify.cpp.values.enums import Case, SourceEnum
from verify.cpp.values.flow import choose
from verify.cpp.values.integers import INT, UINT64, UNKNOWN_KIND, Integer, common_kind, of_unknown_kind
from verify.cpp.values.machine import Reference, loaded
from verify.cpp.values.merging import Nullable, chosen, nullable, presence
from verify.cpp.values.objects import (
    APSInt,
    Braces,
    Double,
    Encoding,
    FoldResult,
    Function,
    Logical,
    Maybe,
    Opaque,
    Pointer,
    Producer,
    Stored,
    Struct,
)
from verify.cpp.values.vectors import Cursor, Vector, owned, viewed
from verify.definition.attribute_values import EnumValue
from verify.definition.op import Op
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import EnumSchema
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.model.apfloat import APFloat
from verify.model.apint import APInt, ap_int
from verify.smt.terms.values import FALSE, TRUE, Bool, boolean, integer, ite

AP_INT = CppType(Category.MODELLED, "APInt", definition=APInt)
AP_SINT = CppType(Category.MODELLED, "APSInt", definition=APSInt)
AP_FLOAT = CppType(Category.MODELLED, "APFloat", definition=APFloat)
OP_OPERAND = CppType(Category.MODELLED, "OpOperand", definition=OpOperand)
_PARTIAL_ARRAY = "a std::array has a model only where each of its items is given"

unwrappers: list[Callable[[Any, CppType], Vector | None]] = []
"""Each gives the range that some other kind of value stands for, as a range of some type."""

proxies: dict[type, Callable[[Any], Any]] = {}
"""For a class that converts to one other value, how it does."""


class Rank(IntEnum):
    """The lower, the better."""

    EXACT = 0
    UNDERLYING = 1
    """From an enum to the integer type behind it."""
    PROMOTION = 2
    """Also a conversion to a base class, or one whose source has a static class that is not known."""
    STANDARD = 3
    USER = 4
    """By a constructor or a conversion operator."""
    TWO_STEPS = 5
    """By two of those, which C++ allows only inside braces. Any other overload comes first."""


class Conversion(NamedTuple):
    """One that can be made."""

    rank: Rank
    make: Callable[[], Any]


def truth(value: Any) -> Bool:
    """As a condition."""
    match value := loaded(value):
        case Bool():
            return Bool(value.term)
        case Integer():
            # The other arm may be an optional, and one that holds 0 is true.
            if value.may_be_wider and not holds(value.value != 0):
                raise Unsupported(UNKNOWN_KIND)
            return value.value != 0
        case Maybe():
            return value.is_present
        case Nullable():
            return value.is_present & truth(value.handle)
        case Case():
            return TRUE if value.is_attribute else value.number != 0
        case Producer():
            return boolean(exists(value))
        case Struct() if value.type.category is Category.RECORD:
            return truth(value.type.definition.call(value, "operator bool", []))
        case APInt() | APSInt() | APFloat() | Vector() | Struct() | Braces() | Double() | float():
            raise Unsupported("it is no condition")
    if value is Opaque.TEXT:
        raise Unsupported("a character or a string has no model as a condition")
    return FALSE if value is None else TRUE


def as_integer(value: Any) -> Integer | None:
    if isinstance(value, Bool):
        return Integer(ite(value, integer(1), integer(0)), INT)
    if isinstance(value, Case) and not value.is_attribute:
        return (
            Integer(value.number).to(value.enum.kind) if isinstance(value.enum, SourceEnum) else Integer(value.number)
        )
    return value if isinstance(value, Integer) else None


def as_shape(value: Any) -> SmallVector[Any] | None:
    """A list of `int64_t`, as the engine holds one."""
    if isinstance(value, SmallVector):
        return value
    if not isinstance(value, Vector | Braces | Stored):
        return None
    if not (isinstance(value, Vector) and value.item_type.category is Category.INTEGER):
        if (found := conversion(value, types.view_of(types.INT64_T))) is None:
            return None
        value = found.make()
    if value.head is not None and not value.own:
        return SmallVector.generated(
            value.size, lambda index: loaded(value.head.item(index)).int64, value.head.is_shape
        )
    size, items = value.packed()
    return SmallVector.prefix(size, (item.int64 for item in items))


def enum_type(enum: EnumSchema) -> CppType:
    return CppType(Category.ENUM, enum.name, definition=enum)


def type_of(operand: Any) -> CppType:
    """What `auto` would deduce. Of a type or a constant whose static class is not known, it is the base class."""
    if isinstance(operand, Reference) and operand.type is not AUTO:
        return operand.type
    match value := presence(loaded(operand))[1]:
        case Logical():
            return types.LOGICAL_RESULT
        case Bool():
            return types.BOOL
        case Integer() if not value.may_be_wider:
            return types.integer_type(value.kind)
        case float() | Double():
            return types.FLOAT if is_single(value) else types.DOUBLE
        case APInt() | APSInt() | APFloat():
            return AP_INT if isinstance(value, APInt) else AP_SINT if isinstance(value, APSInt) else AP_FLOAT
        case Case():
            return classes.attribute_class(value.enum) if value.is_attribute else enum_type(value.enum)
        case Maybe():
            return types.optional_of(value.item)
        case Vector():
            return (types.view_of if value.is_view else types.vector_of)(item_type_of(value))
        case Struct():
            return value.type
        case Value():
            return types.VALUE
        case FoldResult():
            return types.FOLD_RESULT
        case OpOperand():
            return OP_OPERAND
        case Op():
            return class_of(type(value))
        case Type():
            return classes.builtin(classes.static_class(value) or "Type")
    return classes.builtin(classes.static_class(value) or "Attribute") if classes.is_attribute(value) else AUTO


def item_type_of(vector: Vector) -> CppType:
    if vector.item_type is not AUTO or not (vector.own or vector.is_open):
        return vector.item_type
    return AUTO if vector.is_open or isinstance(first := vector.own[0][1], Reference) else type_of(first)


def _as_it_is(value: Any, rank: Rank = Rank.EXACT) -> Conversion:
    return Conversion(rank, lambda: value)


def _through(inner: Conversion | None, finish: Callable[[Any], Any]) -> Conversion | None:
    return inner and Conversion(Rank.USER, lambda: finish(inner.make()))


def is_unscoped(value: Any) -> bool:
    return isinstance(value, Case) and isinstance(value.enum, SourceEnum) and not value.enum.is_scoped


def _to_bool(value: Any, _: CppType, is_explicit: bool) -> Conversion | None:
    if type(value) is Bool:
        return _as_it_is(value)
    if is_explicit or isinstance(value, Integer) or is_unscoped(value):
        return Conversion(Rank.STANDARD, partial(truth, value))
    # An op converts to `bool` by itself, as a pointer does. Types, attributes and values must be asked to.
    handle = presence(value)[1]
    is_implicit = handle is None or isinstance(handle, Operation | Producer | Pointer | OpOperand)
    return Conversion(Rank.USER, partial(truth, value)) if is_implicit else None


def _to_integer(value: Any, target: CppType, is_explicit: bool) -> Conversion | None:
    if isinstance(value, Logical) or (number := as_integer(value)) is None:
        return None
    kind = target.definition
    is_exact = isinstance(value, Integer) and value.kind == kind and not value.may_be_wider
    is_promotion = kind == INT and (isinstance(value, Bool) or number.kind.bits < INT.bits)
    if is_unscoped(value) and kind == number.kind:
        return _as_it_is(number, Rank.UNDERLYING)
    if isinstance(value, Case) and isinstance(value.enum, SourceEnum) and value.enum.is_scoped and not is_explicit:
        return None
    return Conversion(
        Rank.EXACT if is_exact else Rank.PROMOTION if is_promotion else Rank.STANDARD, partial(number.to, kind)
    )


def _to_floating(value: Any, target: CppType, _: bool) -> Conversion | None:
    single = target == types.FLOAT
    if isinstance(value, Integer) and value.value.is_constant:
        # By way of a `double`, a larger one would be rounded twice.
        is_exact = not single or abs(value.value.concrete()) <= 1 << 53
        return _as_it_is(at_precision(float(value.value.concrete()), single), Rank.STANDARD) if is_exact else None
    if not isinstance(value, float | Double):
        return None
    rank = Rank.EXACT if is_single(value) == single else Rank.STANDARD if single else Rank.PROMOTION
    return Conversion(rank, partial(at_precision, value, single))


def _to_enum(value: Any, target: CppType, is_explicit: bool) -> Conversion | None:
    enum = target.definition
    if isinstance(value, Case) and value.is_of(enum):
        return _as_it_is(value.plain, Rank.USER if value.is_attribute else Rank.EXACT)
    if is_explicit and (number := as_integer(value)) and enum.name not in FLAG_CLASSES:
        number = number.to(enum.kind) if isinstance(enum, SourceEnum) else number
        return _as_it_is(Case(enum, EnumValue(number.int64.value, enum)))
    return None


def _to_logical(value: Any, _: CppType, __: bool) -> Conversion | None:
    # A native in Python gives a plain condition.
    if isinstance(value, Bool | Maybe):
        return _as_it_is(Logical(truth(value).term), Rank.EXACT if isinstance(value, Logical) else Rank.USER)
    return _as_it_is(Logical(FALSE.term), Rank.USER) if value is Opaque.STREAM else None


def _to_optional(value: Any, target: CppType, _: bool) -> Conversion | None:
    item = target.item
    is_nullopt = isinstance(value, Maybe) and value.held is None and value.item is AUTO and target.name == "optional"
    if isinstance(value, Maybe) and (item.category is not Category.OPTIONAL or value.item == item or is_nullopt):
        if item is AUTO or value.item == item:
            return _as_it_is(value)
        if not relative(value.is_present).is_possible:
            return _as_it_is(Maybe(None, item), Rank.USER)
        if (inner := conversion(chosen(value.held), item)) is None:
            return None
        full, empty = lambda: Maybe(inner.make(), item, TRUE), lambda: Maybe(None, item)
        return Conversion(Rank.USER, lambda: choose(relative(value.is_present), full, empty))
    if target.name == "FailureOr" and (isinstance(value, Logical) or value is Opaque.STREAM):

        def failure() -> Maybe:
            insist(value is Opaque.STREAM or ~value, "a FailureOr must not be made from a success", latent=True)
            return Maybe(None, item)

        return Conversion(Rank.USER, failure)
    return _through(conversion(value, item), lambda held: Maybe(held, item, TRUE))


def _is_range_of(own: CppType, target: CppType) -> bool:
    """The items of an `ArrayRef` do not convert. A `ValueRange` or a `TypeRange` takes any range of such."""
    wanted = target.item
    if AUTO in (own, wanted) or own == wanted:
        return True
    if target.name == "TypeRange":
        return own.category in (Category.TYPE, Category.VALUE)
    if own.category is not wanted.category:
        return False
    return own.is_handle or (own.category is Category.VECTOR and _is_range_of(own.item, wanted))


def _to_range(operand: Any, value: Any, target: CppType, is_explicit: bool) -> Conversion | None:
    item, is_view = target.item, target.category is Category.VIEW
    given, value = value, next(filter(None, (unwrap(value, target) for unwrap in unwrappers)), value)
    if not isinstance(value, Vector):
        is_one = is_view and item is not AUTO and value is not None
        inner = conversion(value, item) if is_one else None
        is_fit = inner and (inner.rank <= Rank.PROMOTION or target.name == "ValueRange" or item.is_handle)
        if inner and is_fit and item.category is Category.VALUE and isinstance(value, Operation):
            return Conversion(Rank.TWO_STEPS, lambda: Vector.of([inner.make()], item, True))
        # An `ArrayRef<OpFoldResult>` is not made from a `Value`, since that would take two conversions.
        return (
            _through(inner, lambda one: Vector.of([one], item, True))
            if (is_fit and item != types.FOLD_RESULT) or isinstance(value, FoldResult)
            else None
        )
    own = item_type_of(value)
    item = own if item is AUTO else item
    if not _is_range_of(own, target):
        # A vector can be constructed from a range of anything that converts.
        return (
            Conversion(Rank.USER, partial(owned, value, partial(converted, target=item), item))
            if is_explicit and not is_view
            else None
        )
    rank = Rank.EXACT if value.is_view == is_view and value is given else Rank.USER
    if target.name == "TypeRange" and own.category is Category.VALUE:
        return Conversion(Rank.USER, lambda: value.mapped(lambda each: loaded(each).type, item, is_view=True))
    if is_view and item in (own, AUTO):
        return Conversion(rank, partial(viewed, operand if value is given else value))
    if rank is Rank.EXACT and own == item:
        return _as_it_is(value)
    make = partial(owned, value, partial(converted, target=item), item)
    return Conversion(rank, lambda: viewed(make()) if is_view else make())


def _to_tuple(value: Any, target: CppType, _: bool) -> Conversion | None:
    if not isinstance(value, Struct) or value.type.category is not Category.TUPLE:
        return None
    return _as_it_is(value) if value.type == target else _from_braces(Braces(tuple(value.fields.values())), target)


def callable_of(value: Any) -> Function | None:
    if isinstance(value, Struct) and value.type.category is Category.RECORD:
        return Function(lambda *arguments: value.type.definition.call(value, "operator()", arguments))
    return value if isinstance(value, Function) else None


def _to_function(value: Any, target: CppType, _: bool) -> Conversion | None:
    if value is None or (function := callable_of(value)) is None:
        return _as_it_is(None, Rank.USER) if value is None else None
    result, *parameters = target.arguments or (AUTO,)

    def call(*arguments: Any) -> Any:
        passed = (
            each if own is AUTO else converted(each, own) for each, own in zip(arguments, parameters, strict=True)
        )
        returned = function.call(*passed)
        return None if result is types.VOID else converted(returned, result)

    return _as_it_is(Function(call) if target.arguments else function, Rank.USER)


def _to_op(handle: Any, target: CppType) -> Conversion | None:
    if not isinstance(handle, Operation | Producer | Terminator | User | Parent):
        return None
    # Whether C++ holds it as an `Operation *` or as its own class is not known, so neither is the better.
    definition = target.definition
    if isinstance(handle, Operation) and definition is not None:
        fits = implements(type(handle), definition) if isinstance(definition, Interface) else type(handle) is definition
        return _as_it_is(handle, Rank.PROMOTION) if fits else None
    return _as_it_is(handle, Rank.PROMOTION) if definition is None or isinstance(handle, Terminator) else None


def _to_class(handle: Any, target: CppType) -> Conversion | None:
    """`handle` is not null. Only a conversion that cannot fail compiles, so none is tested."""
    match target.category, handle:
        case Category.OP, _:
            return _to_op(handle, target)
        case Category.VALUE, Value():
            return _as_it_is(handle)
        case Category.VALUE, Operation() if len(handle.results) == 1:
            return _as_it_is(handle.result, Rank.USER)
        case Category.FOLD_RESULT, FoldResult():
            return _as_it_is(handle)
        case Category.FOLD_RESULT, _:
            return _through(_to_class(handle, types.VALUE) or _to_class(handle, types.ATTRIBUTE), FoldResult.of)
        case Category.POINTER, Pointer():
            return _as_it_is(handle)
        case Category.TYPE, Type():
            pass
        case Category.ATTRIBUTE, _ if classes.is_attribute(handle):
            if isinstance(handle, Stored | Case | Opaque | Encoding) and target != types.ATTRIBUTE:
                is_one, view = (
                    (FALSE, None) if isinstance(handle, Encoding) else presence(classes.narrowed(target, handle))
                )
                return _as_it_is(view) if is_one.is_possible else None
        case _:
            return None
    own = classes.static_class(handle)
    if (own is not None and not classes.converts_to(own, target.name)) or target.definition is not None:
        return None
    return _as_it_is(classes.seen_as(target.name, handle), Rank.EXACT if own == target.name else Rank.PROMOTION)


def _to_handle(operand: Any, value: Any, target: CppType) -> Conversion | None:
    declared = operand.type if isinstance(operand, Reference) else AUTO
    is_present, handle = presence(value)
    if handle is None:
        kinds = (Category.AUTO, target.category)
        held = {Category.VALUE: (Category.OP,), Category.FOLD_RESULT: (Category.VALUE, Category.ATTRIBUTE, Category.OP)}
        if declared.category not in kinds:
            return _as_it_is(None, Rank.USER) if declared.category in held.get(target.category, ()) else None
        return _as_it_is(None, Rank.EXACT if declared == target else Rank.PROMOTION)
    if (found := _to_class(handle, target)) is None:
        return None
    return Conversion(Rank.EXACT if declared == target else found.rank, lambda: nullable(is_present, found.make()))


def _to_modelled(value: Any, target: CppType, _: bool) -> Conversion | None:
    handle, cls = presence(value)[1], target.definition
    if isinstance(handle, APSInt) and cls is APInt:
        return _as_it_is(handle.number, Rank.PROMOTION)
    if isinstance(cls, Opaque):
        return _as_it_is(value) if value is cls else None
    return (
        _as_it_is(value)
        if isinstance(handle, cls) or (handle is None and cls not in (APInt, APSInt, APFloat))
        else None
    )


def _to_text(value: Any, _: CppType, __: bool) -> Conversion | None:
    return _as_it_is(value) if isinstance(value, str) or value is Opaque.TEXT else None


def _to_record(value: Any, target: CppType, is_explicit: bool) -> Conversion | None:
    if isinstance(value, Struct) and value.type == target:
        return _as_it_is(value)
    own = target.definition
    return Conversion(Rank.USER, partial(own.constructed, [value])) if own.converts_from(value) else None


def default_value(target: CppType) -> Any:
    """What `{}` gives."""
    match target.category:
        case Category.BOOL | Category.INTEGER | Category.FLOATING | Category.ENUM:
            return converted(INT.of(0), target, is_explicit=True)
        case Category.OPTIONAL:
            return Maybe(None, target.item)
        case Category.VECTOR if target.name == "array":
            raise Unsupported(_PARTIAL_ARRAY)
        case Category.VECTOR | Category.VIEW:
            return Vector(target.item, is_view=target.category is Category.VIEW)
        case Category.TUPLE:
            return Struct(target, dict(enumerate(map(default_value, target.arguments))))
        case Category.TEXT:
            return '""'
        case Category.RECORD:
            return target.definition.constructed([])
        case Category.MODELLED if target in (AP_INT, AP_SINT):
            return ap_int(1, 0) if target == AP_INT else APSInt(ap_int(1, 0), FALSE)
        case Category.MODELLED if target.name.startswith("Affine"):
            return None
    if not target.is_handle:
        raise Unsupported(f"a default {target} has no model")
    return None


def _from_braces(braces: Braces, target: CppType) -> Conversion | None:
    items = braces.items
    if not items:
        has_default = target.category not in (Category.UNKNOWN, Category.AUTO, Category.LOGICAL)
        return Conversion(Rank.USER, partial(default_value, target)) if has_default else None
    if target.category is Category.RECORD:
        return Conversion(Rank.USER, partial(target.definition.constructed, items, is_braced=True))
    if target.category is Category.VECTOR and target.name == "array" and len(items) != target.arguments[1].number:
        raise Unsupported(_PARTIAL_ARRAY)
    if target.category in (Category.VECTOR, Category.VIEW) and [type(loaded(each)) for each in items] == [
        Cursor,
        Cursor,
    ]:
        first, last = map(loaded, items)
        return conversion(first.range.window(first.position, last.position - first.position), target, is_explicit=True)
    if target.category in (Category.VECTOR, Category.VIEW, Category.AUTO, Category.TUPLE):
        is_tuple, item = target.category is Category.TUPLE, target.item
        if item is AUTO and not is_tuple and not isinstance(items[0], Braces):
            item = type_of(items[0])
            item = {Category.ATTRIBUTE: types.ATTRIBUTE, Category.TYPE: types.TYPE}.get(item.category, item)
        wanted = (target.arguments or [AUTO] * len(items)) if is_tuple else [item] * len(items)
        parts = list(filter(None, map(conversion, items, wanted)))
        if len(parts) == len(items) == len(wanted):
            if is_tuple:
                return Conversion(Rank.USER, lambda: Struct(target, dict(enumerate(each.make() for each in parts))))
            is_view = target.category is not Category.VECTOR
            return Conversion(Rank.USER, lambda: Vector.of((each.make() for each in parts), item, is_view))
    return (
        conversion(items[0], target, is_explicit=not target.is_handle and target.category is not Category.VIEW)
        if len(items) == 1
        else None
    )


_BY_CATEGORY: dict[Category, Callable[[Any, CppType, bool], Conversion | None]] = {
    Category.BOOL: _to_bool,
    Category.INTEGER: _to_integer,
    Category.FLOATING: _to_floating,
    Category.ENUM: _to_enum,
    Category.LOGICAL: _to_logical,
    Category.OPTIONAL: _to_optional,
    Category.TUPLE: _to_tuple,
    Category.FUNCTION: _to_function,
    Category.MODELLED: _to_modelled,
    Category.TEXT: _to_text,
    Category.RECORD: _to_record,
    Category.AUTO: lambda value, *_: _as_it_is(value),
}


def conversion(operand: Any, target: CppType, is_explicit: bool = False) -> Conversion | None:
    """None if there is none. Finding one has no effects."""
    if isinstance(value := loaded(operand), Braces):
        return _from_braces(value, target)
    if type(value) in proxies and target is not AUTO and target.definition is not type(value):
        return conversion(proxies[type(value)](value), target, is_explicit)
    if target.category in _BY_CATEGORY:
        return _BY_CATEGORY[target.category](value, target, is_explicit)
    if target.category in (Category.VECTOR, Category.VIEW):
        return _to_range(operand, value, target, is_explicit)
    return _to_handle(operand, value, target) if target.is_handle else None


def converted(operand: Any, target: CppType, is_explicit: bool = False) -> Any:
    """As a variable of the type `target` holds it."""
    if (found := conversion(operand, target, is_explicit)) is None:
        raise Unsupported(f"this conversion to {target} has no model")
    return found.make()


def assigned(operand: Any, variable: Reference) -> Any:
    """As `variable` holds it. An `auto` keeps the type that its first value gave it."""
    target = variable.type
    if target is AUTO:
        if isinstance(held := variable.get(), Integer) and held.may_be_wider:
            raise Unsupported("its type is that of a `?:`; declare it")
        # It may be an `Operation *`, and so take an op of any class.
        target = types.OPERATION if isinstance(presence(held)[1], Operation) else type_of(held)
    if target == AP_INT and (number := as_integer(loaded(operand))) is not None:
        # It keeps its width.
        return APInt(variable.get().bits.like(number.to(UINT64).value))
    if target == types.TUPLE:
        target = evolve(target, arguments=tuple(map(type_of, variable.get().fields.values())))
    return converted(operand, target, is_explicit=target.category is Category.VECTOR)


def _is_other_enum(value: Any, own: Case) -> bool:
    return is_unscoped(value) and not value.is_of(own.enum)


def in_common_type(taken: Any, other: Any) -> Any:
    """What a `?:` gives for an arm. `other` is some value of its other arm's type, or `UNSET` if that is not known."""
    is_same_enum = isinstance(taken, Case) and not (isinstance(other, Bool | Integer) or _is_other_enum(other, taken))
    number = None if is_same_enum or isinstance(taken, Logical) else as_integer(taken)
    if isinstance(other, Maybe) and (not isinstance(taken, Maybe) or (taken.held is None and taken.item is AUTO)):
        return converted(taken, type_of(other))
    if isinstance(taken, Operation) and isinstance(presence(other)[1], Value):
        return converted(taken, types.VALUE)
    if isinstance(presence(other)[1], FoldResult):
        return converted(taken, types.FOLD_RESULT)
    if is_single(taken) and not is_single(other) and as_integer(other) is None:
        if not isinstance(other, Double | float):
            raise Unsupported("whether this `?:` gives a `float` or a `double` is not known")
        return converted(taken, types.DOUBLE)
    if number is None or (isinstance(taken, Bool) and isinstance(other, Bool)):
        return taken
    if isinstance(other, Double | float):
        return converted(taken, type_of(other))
    theirs = as_integer(other)
    if theirs is None or theirs.may_be_wider or number.may_be_wider:
        return of_unknown_kind(number.value, number.kind)
    is_same_type = theirs.kind == number.kind and isinstance(taken, Integer) and isinstance(other, Integer)
    return number if is_same_type else number.to(common_kind(number, theirs))
