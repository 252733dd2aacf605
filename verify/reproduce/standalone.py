"""Both functions of a pair in one module, each with copies of those that it calls."""

from __future__ import annotations

import re

from attrs import evolve

from verify.asm.printing import op_text, quoted
from verify.asm.syntax import unquoted
from verify.frontends.functions.program import RESOURCE, SYMBOL, Entry
from verify.frontends.functions.results import Function
from verify.reproduce.fold_barriers import Shield

_RENAMED = re.compile(f"{RESOURCE.pattern}|{SYMBOL.pattern}")


def declared_name(name: str) -> str:
    return f"declared.{name}"


class Copy:
    """A function and its callees, renamed so that they clash with none of the other side's."""

    def __init__(self, function: Function, name: str, shield: Shield | None) -> None:
        """It is called `name`. What it calls is named after that, unless it is only declared."""
        self._function, self._name, self._shield = function, name, shield
        needed = function.program.needed_by(function.entry)
        self.declarations = [entry for entry in needed if entry.is_declaration]
        self._definitions = [entry for entry in needed if not entry.is_declaration]
        self._names = {entry.name: f"{name}.{entry.name}" for entry in self._definitions} | {function.entry.name: name}
        self._names |= {entry.name: declared_name(entry.name) for entry in self.declarations}
        self.resources: dict[str, str] = {}
        self.text = "".join(map(self._text, self._definitions))

    def _renamed(self, use: re.Match[str]) -> str:
        if use[1] is not None:
            name = f"{self._name}_{list(self._function.program.document.resources).index(use[1])}"
            self.resources[name] = self._function.program.document.resources[use[1]]
            return f"dense_resource<{name}>"
        return use[0] if use[2] is None else f"@{quoted(self._names.get(unquoted(use[2]), unquoted(use[2])))}"

    def _text(self, entry: Entry) -> str:
        properties = {"sym_name": quoted(self._names[entry.name]), "function_type": entry.signature}
        op = evolve(self._shield.shielded(entry.op) if self._shield else entry.op, properties=properties, attributes={})
        return _RENAMED.sub(self._renamed, op_text(op))


def declaration_text(entry: Entry) -> str:
    return f"func.func private @{quoted(declared_name(entry.name))}{entry.signature}\n"
