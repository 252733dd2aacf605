"""All of a program but the bodies of its functions. Only its code has a model, so the rest can only be compared."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from attrs import evolve, frozen

from verify.asm.syntax import BlockSyntax, OpSyntax
from verify.base.errors import Location
from verify.frontends.functions.program import Entry, Key, Program, attributes_of, is_private
from verify.frontends.functions.results import Function

_NAMING = ("sym_name", "sym_visibility")


@frozen
class Part:
    """Something outside the bodies of functions, such as a global. It is unchanged if its fingerprint is."""

    key: object
    """The same for its counterpart in another program."""
    what: str
    location: Location
    fingerprint: list[object]
    is_private: bool = False
    """It matters only through what refers to it."""
    is_declaration: bool = False
    function: Function | None = None
    """For ops that are in no function: one whose body they are."""


def shell(module: OpSyntax) -> OpSyntax:
    """Without the ops that it holds."""
    return evolve(
        module, regions=[[evolve(block, ops=[]) for block in own if block.arguments] for own in module.regions]
    )


def _as_function(program: Program, path: Key) -> Function | None:
    """It has no arguments and no results. None if the ops declare something, or other code reads their values."""
    ops = program.loose_ops[path]
    defined = {name for op in ops for name in op.results}
    others = [*(each.op for each in program.entries.values()), *program.symbols.values()]
    others += [op for other, own in program.loose_ops.items() if other != path for op in own]
    if any("sym_name" in attributes_of(op) for op in ops) or any(
        defined.intersection(each.operands) for op in others for each in op.walk()
    ):
        return None
    end = OpSyntax("func.return", [], [], line=ops[-1].line)
    properties = {"sym_name": '""', "function_type": "() -> ()"}
    whole = OpSyntax(
        "func.func", [], [], properties=properties, regions=[[BlockSyntax([], [*ops, end])]], line=ops[0].line
    )
    modules = tuple(program.modules[path[:depth]] for depth in range(len(path) + 1) if path[:depth] in program.modules)
    return Function(program, Entry((*path, ""), whole, modules))


def outline(program: Program, ignored: Collection[str]) -> Iterator[Part]:
    """`ignored` names attributes that the user says have no meaning."""
    for path, module in program.modules.items():
        names = [name for name in attributes_of(module) if name not in (*_NAMING, *ignored)]
        if names or module.name != "builtin.module":
            what = f"{module.name} with {', '.join(names)}" if names else module.name
            fingerprint = program.fingerprint([shell(module)], (*_NAMING, *ignored))
            yield Part(("module", path), what, program.location(module), fingerprint)
    declarations = {key: entry.op for key, entry in program.entries.items() if entry.is_declaration}
    for key, op in (program.symbols | declarations).items():
        what, fingerprint = f"{op.name} @{key[-1]}", program.fingerprint([op], ignored)
        yield Part(("symbol", key), what, program.location(op), fingerprint, is_private(op), key in declarations)
    for path, ops in program.loose_ops.items():
        what = f"the code from {ops[0].name} on" if len(ops) > 1 else ops[0].name
        yield Part(
            ("code", path),
            what,
            program.location(ops[0]),
            program.fingerprint(ops, ignored),
            function=_as_function(program, path),
        )
