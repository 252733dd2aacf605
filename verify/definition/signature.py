"""Joins the schemas that an op has in each release into one list of fields, and one list of checks."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from keyword import iskeyword

from attrs import frozen

from verify.base.releases import Release, Releases
from verify.definition.draft import Typing, result_name
from verify.definition.fields import AttributeField, Field, MixedList, Operand, OperandList, Region
from verify.definition.traits import TRAITS
from verify.ir.schema import Arity, AttributeSchema, OpSchema, Relation, Tie, ValueSchema
from verify.ir.ssa import Part
from verify.ir.type_sets import TypeSet
from verify.ir.types import INDEX


def python_name(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])([A-Z])", r"_\1", name).lower()


@frozen
class TypeCheck:
    """A member has one of some types."""

    member: str
    types: TypeSet


@frozen
class TraitCheck:
    """A trait holds of the fields that are operands in some release, and of the results."""

    trait: str
    operands: tuple[str, ...]


Check = TypeCheck | TraitCheck | Relation


def _derived_field(schema: OpSchema, part: ValueSchema | AttributeSchema, mixes: bool) -> Field:
    if isinstance(part, AttributeSchema):
        return AttributeField(part.name, schema=part)
    if part.arity is not Arity.VARIADIC:
        return Operand(part.name, is_optional=part.arity is Arity.OPTIONAL)
    literals = schema.attributes.get(f"static_{part.name}")
    is_mixed = literals is not None and literals.type.storage == "DenseI64ArrayAttr" and part.types.only_type is INDEX
    return MixedList(part.name, f"static_{part.name}") if mixes and is_mixed else OperandList(part.name)


def _generic_form(schema: OpSchema) -> object:
    return [(each.name, each.arity if isinstance(each, ValueSchema) else each.type) for each in schema.arguments]


class Signature:
    """All that is derived from an op's schemas, and is the same for each of its instances.

    Most of it waits for its first use, since each command defines hundreds of ops and meets few.
    """

    def __init__(
        self,
        schemas: Mapping[Release, OpSchema],
        declared: Iterable[Field],
        renamed: Mapping[str, str],
        ignored: Collection[str],
        reserved: Callable[[str], bool],
        added: Sequence[Relation],
        has_mixed_lists: bool,
    ) -> None:
        """`added` has the relations that the op's C++ verifier adds, between fields."""
        self.schemas, self.newest = schemas, [*schemas.values()][-1]
        self.fields: dict[str, Field] = {}
        self.covering: dict[str, Field] = {name: each for each in declared for name in each.covers}
        """The field that stands for each part of a schema."""
        for schema in reversed([*schemas.values()]):
            for part in (*schema.arguments, *schema.regions):
                name = part if isinstance(part, str) else part.name
                if name not in ignored and name not in self.covering:
                    own = renamed.get(name) or python_name(name)
                    own += "_" * (own not in renamed.values() and (iskeyword(own) or reserved(own)))
                    field = Region(name) if isinstance(part, str) else _derived_field(schema, part, has_mixed_lists)
                    self._derive(own, field)
                if name not in ignored:
                    self.fields.setdefault(self.covering[name].name, self.covering[name])
        self.fields |= {each.name: each for each in declared}
        self._added = added

    @cached_property
    def forms(self) -> list[tuple[Releases, OpSchema]]:
        """The newest first. Two releases whose generic forms agree have one."""
        runs = groupby(reversed([*self.schemas.items()]), lambda pair: _generic_form(pair[1]))
        return [(tuple(release for release, _ in pairs), pairs[0][1]) for pairs in (list(alike) for _, alike in runs)]

    @cached_property
    def late_fields(self) -> dict[str, Releases]:
        """The attributes that only some releases have, with those releases."""
        having = {
            name: tuple(release for release, schema in self.schemas.items() if _has_any(schema, each.covers))
            for name, each in self.fields.items()
            if each.part is Part.ATTRIBUTE and each.covers
        }
        return {name: releases for name, releases in having.items() if len(releases) < len(self.schemas)}

    def _derive(self, name: str, field: Field) -> None:
        """Releases may have different names for one field."""
        if name in self.fields:
            self.fields[name].covers += field.covers
        field.name, field.is_derived = name, True
        self.covering |= dict.fromkeys(field.covers, self.fields.get(name, field))

    def member(self, schema: OpSchema, name: str) -> str:
        results = [each.name for each in schema.results]
        return result_name(results.index(name)) if name in results else self.covering[name].name

    def _own_checks(self, schema: OpSchema) -> Iterator[Check]:
        operands = [each for each in schema.operands if self.covering[each.name].part is Part.OPERAND]
        members = {result_name(n): each for n, each in enumerate(schema.results)}
        members |= {self.covering[each.name].name: each for each in operands}
        yield from (TypeCheck(name, each.types) for name, each in members.items())
        for relation in schema.relations:
            tied = tuple(self.member(schema, name) for name in relation.members)
            whole = members[tied[0]].types if relation.tie is Tie.ELEMENT_OF and tied[0] in members else None
            is_part = whole is not None and whole.containers == {"scalar"} and whole.sorts == {"complex"}
            yield Relation(Tie.PART_OF if is_part else relation.tie, tied)
        names = tuple(self.covering[each.name].name for each in operands)
        yield from (TraitCheck(trait, names) for trait in TRAITS if trait in schema.traits)

    @cached_property
    def checks(self) -> dict[Check, Releases]:
        checks: dict[Check, Releases] = {}
        for release, schema in self.schemas.items():
            for check in dict.fromkeys((*self._own_checks(schema), *self._added)):
                checks[check] = (*checks.get(check, ()), release)
        # The others may take the types for granted.
        return dict(sorted(checks.items(), key=lambda pair: not isinstance(pair[0], TypeCheck)))

    @cached_property
    def typing(self) -> Typing:
        results = {result_name(n): each.arity for n, each in enumerate(self.newest.results)}
        types: dict[str, TypeSet] = {}
        for check in self.checks:
            if isinstance(check, TypeCheck):
                types[check.member] = types.get(check.member, check.types) | check.types
        always = [check for check, releases in self.checks.items() if len(releases) == len(self.schemas)]
        relations = [check for check in always if isinstance(check, Relation)]
        traits = {check.trait: check.operands for check in always if isinstance(check, TraitCheck)}
        for trait, operands in traits.items():
            if trait in _TIES:
                relations.append(Relation(_TIES[trait], (*(results if "Result" in trait else ()), *operands)))
        everything = (*results, *traits.get("Elementwise", ()))
        has_one_shape = "SameOperandsAndResultType" in traits or "SameOperandsAndResultShape" in traits
        return Typing(types, results, relations, everything if "Elementwise" in traits and has_one_shape else ())


def _has_any(schema: OpSchema, names: Collection[str]) -> bool:
    return any(each.name in names for each in schema.arguments)


_TIES = {
    "SameOperandsAndResultType": Tie.SAME_ELEMENT,
    "SameOperandsAndResultElementType": Tie.SAME_ELEMENT,
    "SameOperandsElementType": Tie.SAME_ELEMENT,
    "SameTypeOperands": Tie.EQUAL,
}
