"""Puts the interpreter together, and starts a run of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from verify.base.context import entered
from verify.base.errors import Inconclusive, Unsupported
from verify.base.quoting import quoted
from verify.cpp import library
from verify.cpp.api.conversions import as_integer, type_of
from verify.cpp.api.edits import edits
from verify.cpp.api.natives import Natives
from verify.cpp.language import call_expressions, calls, construction, creation, loops
from verify.cpp.language.program import Program
from verify.cpp.language.scopes import Frame, Scope
from verify.cpp.source.syntax import Node
from verify.cpp.values.conditions import NO_WAY_ON, Dead
from verify.cpp.values.cpp_types import Constant, CppType
from verify.cpp.values.machine import loaded, on_machine
from verify.ir.ssa import Workspace
from verify.smt.terms.models import Model
from verify.smt.terms.paths import PathEnds, Run, resumed

# Importing these fills in the tables of expressions, statements and modelled functions.
__all__ = ["Interpreter", "call_expressions", "creation", "library", "loops"]


class Interpreter(Program):
    """Runs the functions of one program."""

    def evaluated(self, node: Node, namespace: Any) -> Any:
        return loaded(Scope(namespace, Frame()).operand(node))

    def constant(self, node: Node, namespace: Any) -> Constant:
        state = Workspace(registry=self.registry)
        with resumed(Run(Model())), entered(state), suppress(PathEnds), self.running(Natives()):
            if (number := as_integer(value := self.evaluated(node, namespace))) is not None:
                return Constant(type_of(value), number.value.concrete())
        raise Unsupported(f"{quoted(node.text)} has no model as a constant")

    def constructed(self, type_: CppType, arguments: Sequence[Any], is_braced: bool = False) -> Any:
        return construction.construct(type_, arguments, is_braced)

    def converts_from(self, type_: CppType, value: Any) -> bool:
        return construction.converts_from(type_.definition, value)

    def called(self, subject: Any, name: str, arguments: Sequence[Any]) -> Any:
        return calls.call_method(subject, name, None, arguments)

    @contextmanager
    def running(self, natives: Natives) -> Iterator[None]:
        """Inside, C++ can be run, on a memory of its own."""
        with on_machine():
            own = calls.session()
            own.program, own.natives, own.shipped = self, natives.own, natives.shipped
            edits()
            try:
                yield
            except RecursionError:
                raise Inconclusive("it nests or recurses too deeply") from None
            except Dead as dead:
                raise Unsupported(NO_WAY_ON) from dead
