"""The fields of an op: how a rule sees its operands, attributes and regions.

Most are one argument of the schema. Some stand for several, as a list of sizes does for its values and its literals.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import expect, require
from verify.base.int64 import is_dynamic, is_static
from verify.base.small_vector import SmallVector
from verify.definition.attribute_values import coerced, has_model, is_legal, parsed, unknown_value
from verify.definition.draft import Draft
from verify.ir.flags import FLAG_CLASSES
from verify.ir.mixed import dynamic_entries, interleaved, mixed_list
from verify.ir.schema import AttributeSchema, OpSchema, Sort, ValueSchema
from verify.ir.ssa import Block, Member, Operation, Part, Value, as_result
from verify.ir.types import Type
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import FALSE, all_of, boolean

REQUIRED: Any = object()


@frozen
class Parts:
    """An op as MLIR stores it, by the names of its schema. It is what a file or a pattern gives."""

    schema: OpSchema
    result_types: Sequence[Type]
    operands: Mapping[str, Sequence[Value]]
    attributes: Mapping[str, Any]
    """Those that it has."""
    regions: Mapping[str, Any]
    """A block, or a list of them."""


class Field(Member):
    """`covers` names the parts of the schema that it stands for, in any release."""

    part = Part.ATTRIBUTE
    holds = "Attribute"
    """What a rule gets, as the table of ops says it."""
    is_derived = False
    """Whether it comes from a schema. Otherwise an op's class declares it, and its subclasses have it too."""

    def __init__(self, *covers: str) -> None:
        self.covers = covers

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def default(self) -> Any:
        """What a builder takes if it is given none."""
        return REQUIRED

    def coerced(self, given: Any) -> Any:
        return given

    def unknown(self, draft: Draft) -> Any:
        raise NotImplementedError

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        """One of its attributes, for `Parts`."""
        return parsed(attribute.type, text, resources)

    def read(self, parts: Parts) -> Any:
        raise NotImplementedError

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        """What MLIR has for one of its parts: some values, or an attribute or None."""
        return op.fields[self.name]

    def verify(self, op: Operation) -> None:
        """States what its own kind asks."""


class Operand(Field):
    """One value. An optional one may be None."""

    holds = "Value"

    part = Part.OPERAND

    def __init__(self, *covers: str, is_optional: bool = False) -> None:
        super().__init__(*covers)
        self._is_optional = is_optional

    def default(self) -> Any:
        return None if self._is_optional else REQUIRED

    def coerced(self, given: Any) -> Any:
        return None if given is None else as_value(given)

    def unknown(self, draft: Draft) -> Any:
        return None if self._is_optional and draft.fresh.flag(f"{self.name}.is_absent") else draft.value(self.name)

    def read(self, parts: Parts) -> Any:
        [values] = (parts.operands[name] for name in self.covers if name in parts.operands)
        expect(len(values) == 1 or (self._is_optional and not values), f"{parts.schema.name} needs one {self.name}")
        return values[0] if values else None

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return [] if op.fields[self.name] is None else [op.fields[self.name]]


def as_value(given: Any) -> Value:
    require(given is not None, "a value must not be null")
    if not isinstance(value := as_result(given), Value):
        raise TypeError(f"expected a value, got {type(given).__name__}")
    return value


class OperandList(Field):
    """Any number of values."""

    holds = "list of Value"

    part = Part.OPERAND

    def default(self) -> Any:
        return ()

    def coerced(self, given: Any) -> Any:
        """As for a `ValueRange`, one value is a list of one."""
        listed = given.results if isinstance(given, Operation) else [given] if isinstance(given, Value) else given
        values = SmallVector[Any](listed)
        if values.length.term.high > EXPANSION_LIMIT and not values.length.is_constant:
            return values
        return SmallVector.prefix(values.length, map(as_value, values.slots()))

    def unknown(self, draft: Draft) -> Any:
        return draft.values(self.name)

    def read(self, parts: Parts) -> Any:
        return next(parts.operands[name] for name in self.covers if name in parts.operands)


class MixedList(Field):
    """Sizes, offsets or the like. MLIR keeps the values in a list of operands, and the literals in an array."""

    holds = "list of Mixed"

    part = Part.OPERAND

    def coerced(self, given: Any) -> Any:
        entries = SmallVector[Any](given)
        return (
            entries
            if entries.length.term.high > EXPANSION_LIMIT and not entries.length.is_constant
            else mixed_list(entries)
        )

    def unknown(self, draft: Draft) -> Any:
        return draft.fresh.mixed_list(self.name, draft.list_length(self.name))

    def read(self, parts: Parts) -> Any:
        values, statics = SmallVector[Value](parts.operands[self.covers[0]]), parts.attributes.get(self.covers[1])
        expect(statics is not None, f"{parts.schema.name} needs its {self.covers[1]}")
        assert statics is not None
        expect(statics.count(is_dynamic) == values.size, f"{parts.schema.name} {_MARKERS}")
        return interleaved(statics, values)

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        entries = op.fields[self.name]
        return dynamic_entries(entries) if isinstance(part, ValueSchema) else entries.map(lambda entry: entry.static)

    def verify(self, op: Operation) -> None:
        entries = op.fields[self.name].entries()
        op.expect(
            all_of((there & each.is_literal).implies(is_static(each.literal)) for there, each in entries), _MARKERS
        )


_MARKERS = "needs an operand for each entry that is marked as dynamic"


class AttributeField(Field):
    """One attribute. An optional one that has no default may be None."""

    def __init__(self, *covers: str, schema: AttributeSchema) -> None:
        super().__init__(*covers)
        self.schema, self._type = schema, schema.type
        self._has_no_flags_if_absent = schema.type.enum is not None and schema.type.enum.name in FLAG_CLASSES

    def default(self) -> Any:
        if self.schema.computed_default:
            return REQUIRED
        if self._type.sort is Sort.UNIT or (
            self._type.sort is Sort.BOOL and not self.schema.is_optional and self.schema.default is None
        ):
            return FALSE
        text = "none" if self._has_no_flags_if_absent else self.schema.default
        return parsed(self._type, text, {}) if text is not None else None if self.schema.is_optional else REQUIRED

    def coerced(self, given: Any) -> Any:
        return None if given is None else coerced(self._type, given)

    def unknown(self, draft: Draft) -> Any:
        may_be_absent = self.schema.is_optional and self.default() is None
        if not has_model(self._type) and self.default() is not REQUIRED:
            ir_context().note_bound(f"attribute {self.name}", "absent" if may_be_absent else "its default")
            return self.default()
        if may_be_absent and ~draft.fresh.flag(f"{self.name}.is_there"):
            return None
        return unknown_value(self._type, draft.fresh, self.name, draft.bounds_lists)

    def read(self, parts: Parts) -> Any:
        held = next((parts.attributes[name] for name in self.covers if name in parts.attributes), None)
        if held is None and self.schema.computed_default:
            raise Unsupported(f"the default {self.name} of {parts.schema.name} is C++ that is no literal")
        is_required = self._type.sort is not Sort.UNIT and not self.schema.is_optional and self.schema.default is None
        expect(held is not None or not is_required, f"{parts.schema.name} needs a {self.covers[0]} that is not null")
        return self.default() if held is None else held

    def verify(self, op: Operation) -> None:
        if (held := op.fields[self.name]) is not None:
            op.expect(is_legal(self._type, held), f"needs a {self.name} that its {self._type.storage} can hold")


class IsCase(Field):
    """Whether an enum attribute is one case, and not its default. Some releases spell the case as a string."""

    holds = "Bool"

    def __init__(self, attribute: str, case: str) -> None:
        super().__init__(attribute)
        self._case = case

    def default(self) -> Any:
        return FALSE

    def coerced(self, given: Any) -> Any:
        return boolean(given)

    def unknown(self, draft: Draft) -> Any:
        return draft.fresh.flag(self.name)

    def read(self, parts: Parts) -> Any:
        held = parts.attributes.get(self.covers[0])
        return held is not None and held == (f'"{self._case}"' if isinstance(held, str) else self._case)

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        assert isinstance(part, AttributeSchema) and part.default is not None
        text = part.default if not op.fields[self.name] else self._case if part.type.enum else f'"{self._case}"'
        return parsed(part.type, text, {})


class Region(Field):
    """A block. An op whose builder fills the region in has None, unless a file spells it out."""

    part, holds = Part.REGION, "region"

    def __init__(self, *covers: str, is_implied: bool = False) -> None:
        super().__init__(*covers)
        self.is_implied = is_implied

    def default(self) -> Any:
        return None if self.is_implied else REQUIRED

    def coerced(self, given: Any) -> Any:
        if not isinstance(given, Block) and not (given is None and self.is_implied):
            raise TypeError(f"expected a region, got {type(given).__name__}")
        return given

    def unknown(self, draft: Draft) -> Any:
        if not self.is_implied:
            raise Unsupported(f"the region {self.name} has no model")

    def read(self, parts: Parts) -> Any:
        block = next((parts.regions[name] for name in self.covers if name in parts.regions), None)
        expect(block is not None or self.is_implied, f"{parts.schema.name} needs a block in its {self.name}")
        return block


class RegionList(Field):
    """Any number of blocks."""

    part, holds = Part.REGION, "list of regions"

    def unknown(self, draft: Draft) -> Any:
        raise Unsupported(f"the regions {self.name} have no model")

    def read(self, parts: Parts) -> Any:
        return parts.regions[self.covers[0]]


class Unmodelled(Field):
    """An optional attribute that may change what its op means, in a way that has no model."""

    def default(self) -> Any:
        return None

    def unknown(self, draft: Draft) -> Any:
        return None

    def read(self, parts: Parts) -> Any:
        if self.covers[0] in parts.attributes:
            raise Unsupported(f"{parts.schema.name} with the attribute {self.covers[0]}")
