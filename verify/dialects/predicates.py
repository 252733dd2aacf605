"""Runs the C++ predicates in the ODS of a user's op."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from verify.cpp import ops
from verify.cpp.code import Code
from verify.cpp.conversions import truth
from verify.definition.op import Op
from verify.ir.schema import CppPredicate, grouped
from verify.smt.terms.values import Bool, merged_over_paths


def _holds(predicate: CppPredicate, placeholders: Callable[[], Mapping[str, Any]]) -> Bool:
    code = Code(predicate.text, predicate.location)
    return merged_over_paths(lambda: truth(code.evaluate(placeholders(), {})))


def _named_parts(op: Op) -> dict[str, Any]:
    """What `$name` stands for in a trait, for each part that the predicate names."""
    schema, named = op.schema(), {"$_op": op, "$_self": op}
    groups = [*(list(op.stored(part)) for part in schema.operands), *(grouped(schema.results, op.results) or ())]
    for part, values in zip((*schema.operands, *schema.results), groups, strict=True):
        named[f"${part.name}"] = ops.in_arity(part, values)
    return named | {f"${name}": ops.read_attribute(op, name) for name in schema.attributes}


def verify_predicates(op: Op) -> None:
    schema = op.schema()
    groups = [*(list(op.stored(part)) for part in schema.operands), *(grouped(schema.results, op.results) or ())]
    for part, values in zip((*schema.operands, *schema.results), groups, strict=True):
        for value in values if part.predicate else ():
            assert part.predicate is not None
            holds = _holds(part.predicate, lambda: {"$_self": value.type})
            op.expect(holds, f"needs its {part.name} to be {part.predicate.summary}", value.type.__str__)
    for name, each in schema.attributes.items():
        if each.predicate and (held := ops.read_attribute(op, name)) is not None:
            op.expect(
                _holds(each.predicate, lambda: {"$_self": held}), f"needs its {name} to be {each.predicate.summary}"
            )
    named = _named_parts(op) if schema.predicates else {}
    for predicate in schema.predicates:
        op.expect(_holds(predicate, lambda: named), f"needs that {predicate.summary}")
