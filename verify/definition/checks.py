"""The part of an op's verifier that ODS generates."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asm.literals import joined
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector
from verify.definition.signature import Check, Signature, TraitCheck, TypeCheck
from verify.definition.traits import TRAITS, expect_relation
from verify.ir.attributes import Attribute
from verify.ir.schema import Relation, grouped
from verify.ir.ssa import Operation, Value, uses_in
from verify.ir.type_sets import EVERY_TYPE
from verify.ir.types import Type
from verify.smt.terms.values import TRUE, Bool, all_of, context, only_if


def _typed(op: Operation, signature: Signature, member: str) -> list[tuple[Bool, Type]]:
    """The types of a field or of some results, each with the condition under which the op has it."""
    if member in op.fields:
        held = op.fields[member]
        if isinstance(held, Attribute | Value):
            return [(TRUE, held.type)]
        return [(used, value.type) for used, value in uses_in(held)]
    groups = grouped(signature.newest.results, op.results) or []
    return [(TRUE, value.type) for value in groups[list(signature.typing.results).index(member)]]


def _types(op: Operation, signature: Signature, members: Sequence[str]) -> list[Type]:
    listed = (op.fields[name] if isinstance(op.fields.get(name), SmallVector) else None for name in members)
    return [
        type_
        for name, values in zip(members, listed, strict=True)
        for type_ in ([each for _, each in _typed(op, signature, name)] if values is None else [v.type for v in values])
    ]


def _run(op: Operation, signature: Signature, check: Check, seen: set[object]) -> None:
    if isinstance(check, Relation):
        expect_relation(op, check, _types(op, signature, check.members))
    elif isinstance(check, TraitCheck):
        TRAITS[check.trait](op, _types(op, signature, check.operands), [value.type for value in op.results])
    elif check.types is not EVERY_TYPE:
        typed = [
            pair
            for pair in _typed(op, signature, check.member)
            if (id(pair[1]), pair[0].term, check.types, context().term) not in seen
        ]
        seen.update((id(type_), used.term, check.types, context().term) for used, type_ in typed)
        holds = all_of(used.implies(check.types.has(type_)) for used, type_ in typed)
        op.expect(
            holds, f"needs its {check.member} to be {check.types.words}", lambda: joined(each for _, each in typed)
        )


def verify_checks(op: Operation, signature: Signature, of_lists: bool) -> None:
    """The lists of a shaped op come apart from the rest, since only its own verifier bounds their lengths."""
    seen: set[object] = set()
    if not of_lists:
        op.expect(
            grouped(signature.newest.results, op.results) is not None, f"needs {len(signature.newest.results)} results"
        )
    for check, releases in signature.checks.items():
        is_of_list = (
            isinstance(check, TypeCheck)
            and op.lists_hold_scalars
            and isinstance(op.fields.get(check.member), SmallVector)
        )
        if is_of_list == of_lists:
            with only_if(TRUE if len(releases) == len(signature.schemas) else release_in(releases)):
                if context().is_possible:
                    _run(op, signature, check, seen)
    for name, own in signature.fields.items():
        if isinstance(op.fields[name], SmallVector) == of_lists:
            own.verify(op)
    for name, releases in ({} if of_lists else signature.late_fields).items():
        held, default = op.fields[name], signature.fields[name].default()
        is_default = held is default if held is None or default is None else held == default
        op.expect(release_in(releases) | is_default, f"needs release {releases[0]} for its {name}")
