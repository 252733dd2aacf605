"""Both functions of a pair in one module, each with copies of those that it calls."""

from __future__ import annotations

import re
from collections.abc import Collection

from attrs import evolve

from verify.asm.printing import op_text, quoted
from verify.asm.syntax import OpSyntax, unquoted
from verify.frontends.functions.program import RESOURCE, SYMBOL, Entry, attributes_of
from verify.frontends.functions.results import Function
from verify.reproduce.fold_barriers import Shield

_RENAMED = re.compile(f"{RESOURCE.pattern}|{SYMBOL.pattern}")


def declared_name(name: str) -> str:
    return f"declared.{name}"


def global_name(name: str) -> str:
    """Of the function that gives the memory of a global that is an input."""
    return f"global.{name}"


class Copy:
    """A function with its callees and globals, renamed so that they clash with none of the other side's."""

    def __init__(self, function: Function, name: str, shield: Shield | None, given: Collection[str] = ()) -> None:
        """It is called `name`. What it refers to is named after that, but for declarations and the `given` globals."""
        self._function, self._name, self._shield = function, name, shield
        program = function.program
        symbols = {key[-1]: op for key, op in program.relied_on_by(function.entry).items() if key in program.symbols}
        self.globals = {own: attributes_of(symbols.pop(own))["type"] for own in given if own in symbols}
        """The type of each that is given."""
        needed = function.program.needed_by(function.entry)
        self.declarations = [entry for entry in needed if entry.is_declaration]
        self._definitions = [entry for entry in needed if not entry.is_declaration]
        self._names = {entry.name: f"{name}.{entry.name}" for entry in self._definitions} | {function.entry.name: name}
        self._names |= {entry.name: declared_name(entry.name) for entry in self.declarations}
        self._names |= {own: f"{name}.{own}" for own in symbols} | {own: global_name(own) for own in self.globals}
        self.resources: dict[str, str] = {}
        self.text = "".join([*map(self._symbol_text, symbols, symbols.values()), *map(self._text, self._definitions)])

    def _renamed(self, use: re.Match[str]) -> str:
        if use[1] is not None:
            name = f"{self._name}_{list(self._function.program.document.resources).index(use[1])}"
            self.resources[name] = self._function.program.document.resources[use[1]]
            return f"dense_resource<{name}>"
        return use[0] if use[2] is None else f"@{quoted(self._names.get(unquoted(use[2]), unquoted(use[2])))}"

    def _symbol_text(self, name: str, op: OpSyntax) -> str:
        named = {"sym_name": quoted(self._names[name])}
        own = (
            {"properties": op.properties | named}
            if "sym_name" in op.properties
            else {"attributes": op.attributes | named}
        )
        return _RENAMED.sub(self._renamed, op_text(evolve(op, **own)))  # type: ignore[arg-type]

    def _in_func_dialect(self, op: OpSyntax, dialect: str) -> OpSyntax:
        """With the calls and returns of `dialect` as those of func, and a call for each use of a given global."""
        regions = [
            [evolve(block, ops=[self._in_func_dialect(each, dialect) for each in block.ops]) for block in region]
            for region in op.regions
        ]
        written = attributes_of(op)
        if op.name == "memref.get_global" and unquoted(written["name"][1:]) in self.globals:
            return evolve(op, name="func.call", properties={"callee": written["name"]}, attributes={})
        if op.name == f"{dialect}.call" and "callee" in written:
            return evolve(op, name="func.call", properties={"callee": written["callee"]}, attributes={})
        return evolve(op, name="func.return" if op.name == f"{dialect}.return" else op.name, regions=regions)

    def _text(self, entry: Entry) -> str:
        properties = {"sym_name": quoted(self._names[entry.name]), "function_type": entry.signature}
        op = self._in_func_dialect(entry.op, entry.op.name.partition(".")[0])
        op = evolve(
            self._shield.shielded(op) if self._shield else op, name="func.func", properties=properties, attributes={}
        )
        return _RENAMED.sub(self._renamed, op_text(op))


def declaration_text(entry: Entry) -> str:
    return f"func.func private @{quoted(declared_name(entry.name))}{entry.signature}\n"
