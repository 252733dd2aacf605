"""Builds an op from its schema alone. That is enough wherever ODS states all that the verifier asks."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cache
from random import Random

from verify.generate.programs.builder import Builder, Misfit, Value, listed, types_of
from verify.generate.programs.literals import constant_text
from verify.generate.programs.plain_types import SCALAR, TENSOR, VECTOR, PlainType, is_of
from verify.ir.schema import SEGMENT_SIZES, Arity, AttributeType, EnumSchema, OpSchema, Sort, Tie, ValueSchema
from verify.ir.type_sets import TypeSet

_CONTAINERS = {SCALAR: 7, VECTOR: 2, TENSOR: 2, "memref": 0.2}
_OF_ALL = {
    "SameOperandsAndResultType": Tie.EQUAL,
    "SameOperandsAndResultElementType": Tie.SAME_ELEMENT,
    "SameOperandsAndResultShape": Tie.SAME_SHAPE,
    "SameOperandsAndResultRank": Tie.SAME_SHAPE,
    "ResultsBroadcastableShape": Tie.SAME_SHAPE,
    "Elementwise": Tie.SAME_SHAPE,
}
_OF_OPERANDS = {
    "SameTypeOperands": Tie.EQUAL,
    "SameOperandsElementType": Tie.SAME_ELEMENT,
    "SameOperandsShape": Tie.SAME_SHAPE,
}
_COUNTS = {Arity.ONE: (1,), Arity.OPTIONAL: (0, 1), Arity.VARIADIC: (1, 2, 2, 3)}
_TRIES = 8

Converts = Callable[[str, str], bool]
"""Whether an op may make the second element type of the first."""


def _has_shape(type_: PlainType, fact: str) -> bool:
    if fact.startswith("rank"):
        rank = int(fact.rpartition("=")[2])
        return type_.rank >= rank if ">" in fact else type_.rank == rank
    return {
        "static": type_.is_static,
        "nonzero": 0 not in type_.shape,
        "ones": set(type_.shape) <= {1},
        "scalable": bool(type_.scalable),
        "fixed": not type_.scalable,
    }[fact]


@cache
def admits(types: TypeSet, type_: PlainType) -> bool:
    return any(
        type_.container in part.containers
        and is_of(type_.element, part.sorts)
        and all(_has_shape(type_, fact) for fact in part.shape)
        for part in types.parts
    )


def _new_type(b: Builder, types: TypeSet) -> PlainType:
    odds = {name: weight for name, weight in _CONTAINERS.items() if name in types.containers}
    for _ in range(_TRIES if odds else 0):
        container = b.rng.choices(list(odds), list(odds.values()))[0]
        part = b.pick(each for each in types.parts if container in each.containers)
        ranks = [int(fact[5:]) for fact in sorted(part.shape) if fact.startswith("rank=")] or range(4)
        if admits(types, type_ := b.new_type(container, sorted(part.sorts), ranks)):
            return type_
    raise Misfit


def enum_text(rng: Random, enum: EnumSchema) -> str:
    """One case, or some flags, as an attribute."""
    cases = [rng.choice(enum.cases)]
    if enum.has_flags and rng.random() < 0.3:
        single = [case for case in enum.cases if case[2].bit_count() == 1]
        cases = rng.sample(single, rng.randint(min(len(single), 1), min(len(single), 3))) or cases
    if enum.width:
        return f"{sum(number for _, _, number in cases)} : i{enum.width}"
    return enum.spelling.replace("{}", enum.separator.join(keyword for _, keyword, _ in cases))


class _Flags(dict[EnumSchema, str]):
    """A front end gives most ops of a function the same."""


def _attribute_text(b: Builder, type_: AttributeType, like: PlainType) -> str:
    """A number is most often an axis or a count, so it stays small."""
    match type_.sort:
        case Sort.ENUM if type_.enum:
            chosen = b.notes(_Flags)
            if not type_.enum.has_flags or type_.enum not in chosen or b.chance(0.2):
                chosen[type_.enum] = enum_text(b.rng, type_.enum)
            return chosen[type_.enum]
        case Sort.UNIT:
            return "unit"
        case Sort.BOOL:
            return b.pick(("true", "false"))
        case Sort.INTEGER:
            return f"{b.pick((0, 0, 1, 1, 2, 3, -1))} : {type_.number_type or 'i64'}"
        case Sort.CONSTANT if like.is_static:
            scalar = type_.storage in ("IntegerAttr", "FloatAttr")
            return constant_text(b.rng, PlainType(type_.number_type or like.element) if scalar else like)
        case Sort.ARRAY if type_.item and type_.storage.startswith("Dense") and type_.item.number_type:
            return f"array<{type_.item.number_type}{': ' * bool(like.rank)}{listed(b.permutation(like.rank))}>"
        case Sort.ARRAY if type_.item:
            return f"[{listed(_attribute_text(b, type_.item, like) for _ in range(like.rank))}]"
    raise Misfit


def signature_of(schema: OpSchema) -> Hashable:
    """The same for ops that take and give the same."""
    return (
        tuple((each.types, each.arity) for each in (*schema.operands, *schema.results)),
        schema.relations,
        schema.regions,
    )


def _ties(schema: OpSchema) -> list[tuple[Tie, tuple[str, ...]]]:
    operands = tuple(each.name for each in schema.operands)
    return [
        *((each.tie, each.members) for each in schema.relations),
        *(
            (tie, (*operands, *(each.name for each in schema.results)))
            for t, tie in _OF_ALL.items()
            if t in schema.traits
        ),
        *((tie, operands) for trait, tie in _OF_OPERANDS.items() if trait in schema.traits),
    ]


class _Instance:
    """Chooses the types of one op in order, each within what the earlier ones leave open."""

    def __init__(self, b: Builder, schema: OpSchema, converts: Converts | None) -> None:
        self._b, self._ties, self._converts = b, _ties(schema), converts
        self._traits = schema.traits
        self.types: dict[str, PlainType] = {}

    def _tied(self, name: str) -> tuple[PlainType | None, str | None]:
        """A type whose shape it must have, and the element type."""
        like, element = None, None
        for tie, members in self._ties:
            other = next((self.types[each] for each in members if each in self.types), None)
            if other is None or name not in members:
                continue
            is_second = name == members[1]
            match tie:
                case Tie.EQUAL:
                    like, element = other, other.element
                case Tie.SAME_ELEMENT:
                    element = other.element
                # ODS calls the type of a complex number's parts its element type too.
                case Tie.ELEMENT_OF if other.container != SCALAR or "Elementwise" not in self._traits:
                    like, element = other.scalar if other.container != SCALAR else like, other.element
                case Tie.PART_OF | Tie.ELEMENT_OF:
                    is_whole = other.family == "complex"
                    like, element = other, other.element[8:-1] if is_whole else f"complex<{other.element}>"
                case _:
                    like, element = like or other, "i1" if tie is Tie.I1_LIKE and is_second else element
        return like, element

    def type_of(self, slot: ValueSchema, is_result: bool) -> PlainType:
        b, (like, element) = self._b, self._tied(slot.name)
        if like is None:
            like = _new_type(b, slot.types)
            element = element or (None if is_result and self._converts else like.element)
        first, converts = next(iter(self.types.values()), like), self._converts if is_result else None

        def fits(each: str) -> bool:
            return admits(slot.types, like.of(each)) and (not converts or converts(first.element, each))

        type_ = like.of(element or b.element(sorted(slot.types.sorts), fits))
        if not fits(type_.element):
            raise Misfit
        return self.types.setdefault(slot.name, type_)

    def operand(self, slot: ValueSchema) -> Value:
        if self.types:
            return self._b.value(self.types.get(slot.name) or self.type_of(slot, is_result=False))
        value = self._b.existing(lambda type_: admits(slot.types, type_)) or self._b.fresh(
            _new_type(self._b, slot.types)
        )
        self.types[slot.name] = value.type
        return value


def emit_generic(
    b: Builder, name: str, operands: list[Value], results: list[PlainType], attributes: Mapping[str, str]
) -> list[Value]:
    """The generic form is the same in every release."""
    entries = listed(f"{key} = {text}" for key, text in attributes.items())
    signature = f"({types_of(operands)}) -> ({listed(results)})"
    return b.emit(f'"{name}"({listed(operands)}){entries and f" {{{entries}}}"} : {signature}', *results)


def from_schema(b: Builder, name: str, converts: Converts | None = None) -> list[Value]:
    """`converts` is for a cast, whose C++ alone says which types it joins."""
    schema = b.schemas[name]
    if schema.regions or "IsTerminator" in schema.traits:
        raise Misfit
    instance = _Instance(b, schema, converts)
    groups = [[instance.operand(slot) for _ in range(b.pick(_COUNTS[slot.arity]))] for slot in schema.operands]
    if len(groups) == 2 and types_of(groups[0]) == types_of(groups[1]) and b.chance(0.3):
        groups.reverse()  # The chain has come in by the first operand.
    results = [instance.type_of(slot, is_result=True) for slot in schema.results]
    like = next(iter(instance.types.values()), PlainType("i32"))
    flagged = b.notes(_Flags)
    odds = 0.85 if any(each.has_flags for each in flagged) else 0.3 if len(b.ops) == 1 else 0.1
    attributes = {
        key: _attribute_text(b, each.type, like)
        for key, each in schema.attributes.items()
        if not (each.is_optional or each.default) or (each.type.sort is not Sort.TEXT and b.chance(odds))
    }
    if schema.has_segment_sizes:
        attributes[SEGMENT_SIZES] = f"array<i32: {listed(map(len, groups))}>"
    return emit_generic(b, name, [value for group in groups for value in group], results, attributes)
