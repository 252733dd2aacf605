"""Runs the C++ predicates in the ODS of a user's op."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from verify.base.context import ir_context
from verify.cpp.api import ops
from verify.cpp.api.classes import OWN_TYPES
from verify.cpp.api.getters import generated_methods
from verify.cpp.api.natives import Native, Natives
from verify.cpp.api.overloads import from_model
from verify.cpp.code import Code
from verify.cpp.values.objects import Function
from verify.definition.op import Op
from verify.ir.schema import CppPredicate, ValueSchema, grouped
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.ods.schemas import IS_A
from verify.smt.terms.values import FALSE, Bool, all_of, merged_over_paths


def _is_of_a_class_without_model(type_: Type) -> Bool:
    OWN_TYPES.impose(~(type_.is_scalar & type_.element.is_opaque))
    return FALSE


def _holds(predicate: CppPredicate, placeholders: Mapping[str, Any], natives: Natives) -> Bool:
    code = Code(predicate.text, predicate.location)
    known = Natives({**natives.own, IS_A: Native(IS_A, _is_of_a_class_without_model)}, natives.source)
    state = ir_context()
    outer, state.runs_ods_predicate = state.runs_ods_predicate, True
    try:
        return merged_over_paths(lambda: code.condition(placeholders, known))
    finally:
        state.runs_ods_predicate = outer


def _groups(op: Op) -> Iterator[tuple[ValueSchema, list[Value]]]:
    schema = op.schema()
    groups = [*(list(op.stored(part)) for part in schema.operands), *(grouped(schema.results, op.results) or ())]
    return zip((*schema.operands, *schema.results), groups, strict=True)


def leave_out_own_types(op: Op) -> None:
    """An opaque type that a set lacks may be one of those that its constraint admits."""
    schema = op.schema()
    if any(part.omits_types for part in (*schema.operands, *schema.results)):
        typed = ((part.types, value.type) for part, values in _groups(op) if part.omits_types for value in values)
        OWN_TYPES.impose(all_of(type_.element.is_opaque.implies(types.has(type_)) for types, type_ in typed))


def _named_parts(op: Op) -> dict[str, Any]:
    """What `$name` stands for in a trait. Its C++ is in a method of the op, so it may call the getters too."""
    getters = {name: Function(lambda own=own: from_model(own(op))) for name, own in generated_methods(op).items()}
    named = {"$_op": op, "$_self": op} | getters
    named |= {f"${part.name}": ops.in_arity(part, values) for part, values in _groups(op)}
    return named | {f"${name}": ops.read_attribute(op, name) for name in op.schema().attributes}


def verify_predicates(op: Op, natives: Natives) -> None:
    schema = op.schema()
    for part, values in _groups(op):
        for value in values if part.predicate else ():
            assert part.predicate is not None
            holds = _holds(part.predicate, {"$_self": value.type}, natives)
            op.expect(holds, f"needs its {part.name} to be {part.predicate.summary}", value.type.__str__)
    for name, each in schema.attributes.items():
        if each.predicate and (held := ops.read_attribute(op, name)) is not None:
            holds = _holds(each.predicate, {"$_self": held}, natives)
            op.expect(holds, f"needs its {name} to be {each.predicate.summary}")
    named = _named_parts(op) if schema.predicates else {}
    for predicate in schema.predicates:
        op.expect(_holds(predicate, named, natives), f"needs that {predicate.summary}")
