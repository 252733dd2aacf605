"""Reads both functions of a pair, and checks that all around them which they rely on is the same."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from verify.asm.syntax import OpSyntax, function_type
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.releases import Release
from verify.frontends.functions.annotations import extras
from verify.frontends.functions.program import attributes_of, may_have_floats
from verify.frontends.functions.purity import Purity, purity
from verify.frontends.functions.reader import FunctionReader, Read
from verify.frontends.functions.results import Function, Pair
from verify.ir.ssa import Operation

_OF_LINKING = ("CConv", "linkage")
"""Unlike LLVM's other attributes, these promise nothing about what a function does or is given."""


def _may_assume_itself(function: Function) -> bool:
    """A recursive call is taken to give the same on both sides. The proof must then leave out no NaN, and no input."""
    signature = function.entry.signature
    takes_any = "memref<" not in signature and not ir_context().assumed_away
    return takes_any and not may_have_floats(signature) and function.program.proofs_compose


def _check_symbols(function: Function, other: Function, reader: FunctionReader, ignored: Collection[str]) -> None:
    """An op without a model may depend on any symbol that it names."""
    program, read = function.program, {each.key for each in reader.called_entries} | reader.constants
    named = program.named_by_ops([each.syntax for each in reader.unmodelled], function.entry.key[:-1])
    for key, op in (program.named_by_ops([function.entry.op], function.entry.key[:-1], reader.trusted) | named).items():
        twin = other.program.symbol(key)
        is_same = twin is not None and program.fingerprint([op], ignored) == other.program.fingerprint([twin], ignored)
        is_assumed = key == function.entry.key and (key not in named or _may_assume_itself(function))
        if not is_same and not is_assumed and (key in named or key not in read):
            raise Unsupported(f"@{key[-1]}, which differs between the two sides", op.name).at(program.place(op))


def _check_context(function: Function, other: Function, reader: FunctionReader, ignored: Collection[str]) -> None:
    """An op's meaning does not depend on the function around it, but what the function promises may."""
    program, entry = function.program, function.entry
    for module in entry.modules:
        for name, text in attributes_of(module).items():
            if name.startswith("dlti.") and "index" in text and name not in ignored:
                raise Unsupported(f"a module whose {name} lays out the index type", name).at(program.place(module))
    _check_symbols(function, other, reader, ignored)
    for each in (entry, *reader.called_entries):
        theirs, place = other.entry if each is entry else other.program.entries.get(each.key), program.place(each.op)
        if each.is_declaration != (theirs is not None and theirs.is_declaration):
            raise Unsupported(f"@{each.name}, which only one side declares without a body", "a new callee").at(place)
        if each.is_declaration and theirs and theirs.signature != each.signature:
            raise Unsupported(f"@{each.name}, whose signature changes", "signature change").at(place)
        for name, text in extras(each, ignored).items():
            differs = theirs is not None and extras(theirs, ignored).get(name) != text
            if differs or ("llvm." in name + text and name not in _OF_LINKING):
                raise Unsupported(f"@{each.name} with the attribute {name}", f"the attribute {name}").at(place)


def read_pair(
    pair: Pair, ignored: Collection[str], ops: Mapping[str, type[Operation]], release: Release
) -> tuple[Read, Read]:
    def read(function: Function, other: Function) -> Read:
        def purity_of(op: OpSyntax) -> Purity:
            return purity(op, release, op in function.program.pure_ops)

        reader = FunctionReader(function.program, function.entry, ops, ignored, purity_of, pair.trusted)
        body = reader.read()
        _check_context(function, other, reader, ignored)
        given = function_type(function.entry.signature)[0]
        return Read(body, reader.unmodelled, len(body.block.arguments) > len(given))

    source, target = read(pair.source, pair.target), read(pair.target, pair.source)
    old, new = ([str(value.type) for value in each.body.block.arguments] for each in (source, target))
    if old != new or len(source.body.block.yielded) != len(target.body.block.yielded):
        raise Unsupported("a function whose body gains or loses arguments", "signature change")
    return source, target
