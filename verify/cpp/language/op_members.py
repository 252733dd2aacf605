"""The methods that people have written for an op: in its ODS, in its interfaces, or in a source file."""

from __future__ import annotations

from collections.abc import Iterator

from verify.cpp.api.producers import TYPED_CONSTANT_OPS
from verify.cpp.language.namespaces import Namespace
from verify.cpp.language.program import Program
from verify.cpp.source.declarations import Declaration, Kind
from verify.cpp.source.generated import Generated
from verify.cpp.source.names import path_of
from verify.cpp.values.cpp_types import CppType
from verify.definition.op import Op

Members = list[tuple[Declaration, Namespace]]


def _namespace(program: Program, owner: CppType, declaration: Declaration, path: tuple[str, ...]) -> Namespace:
    if (key := ("in op", owner, declaration.file, path)) not in program.kept:
        program.kept[key] = Namespace(program, declaration.file, path, {"ConcreteOp": owner}, owner)
    own: Namespace = program.kept[key]
    return own


def generated_class(program: Program, owner: CppType) -> Generated | None:
    return program.ods.named(path_of(owner.name)) if program.ods else None


def _interfaces(program: Program, owner: CppType, name: str) -> Iterator[Generated]:
    if (generated := generated_class(program, owner)) is not None:
        listed = list(generated.interfaces)
    elif program.ods is not None and isinstance(cls := owner.definition, type) and issubclass(cls, Op):
        found = (program.ods.interface(each, name) for each in sorted(cls.ods.newest.interfaces))
        listed = list(filter(None, found))
    else:
        listed = []
    for each in listed:
        listed += each.interfaces
        yield each


def defined_outside(program: Program, owner: CppType, name: str) -> Members:
    """Outside its class, in a source file."""
    if program.tree is None:
        return []
    if (key := ("outside", owner, name)) not in program.kept:
        path, generated = path_of(owner.name), generated_class(program, owner)
        home = generated.file if generated else program.tree.main.path
        found = program.tree.definitions(path, name, home)
        program.kept[key] = [(each, _namespace(program, owner, each, path[:-1])) for each in found]
    own: Members = program.kept[key]
    return own


def _members(program: Program, owner: CppType, name: str) -> Members:
    path = path_of(owner.name)
    if program.tree is None:
        return []
    generated = generated_class(program, owner)
    if owner.name in TYPED_CONSTANT_OPS:
        records = (each for each in program.declared(path[-1], program.tree.main) if each.kind is Kind.RECORD)
        own = [each for record in records for each in record.members.get(name, ())]
    else:
        own = generated.members(name) if generated else []
    if own := [each for each in own if each.kind is Kind.FUNCTION]:
        return [(each, _namespace(program, owner, each, path[:-1])) for each in own]
    for interface in _interfaces(program, owner, name):
        if shared := [each for each in interface.members(name) if each.kind is Kind.FUNCTION]:
            # What the op defines itself takes the place of the interface's default.
            listed = [(each, _namespace(program, owner, each, interface.path[:-1])) for each in shared]
            return defined_outside(program, owner, name) or listed
    return (
        []
        if generated
        else [each for each in defined_outside(program, owner, name) if each[0].file is program.tree.main]
    )


def op_members(program: Program, owner: CppType, name: str) -> Members:
    if (key := ("of op", owner, name)) not in program.kept:
        program.kept[key] = _members(program, owner, name)
    own: Members = program.kept[key]
    return own
