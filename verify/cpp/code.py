"""A piece of C++ from a pattern file, or from the ODS of a user's op."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Location, Unsupported
from verify.base.faults import noted_test
from verify.base.quoting import quoted
from verify.cpp.api import classes
from verify.cpp.api.calling import exported
from verify.cpp.api.conversions import truth
from verify.cpp.api.natives import Natives
from verify.cpp.api.overloads import from_model
from verify.cpp.language.functions import parameters_in, pass_arguments, run_body
from verify.cpp.language.interpreter import Interpreter
from verify.cpp.language.namespaces import Namespace
from verify.cpp.language.scopes import Frame, Scope
from verify.cpp.source.generated import Ods
from verify.cpp.source.names import path_of
from verify.cpp.source.syntax import parsed_expression, parsed_function
from verify.cpp.values.cpp_types import AUTO, VOID
from verify.cpp.values.objects import Opaque, Variable
from verify.definition.op import Op
from verify.ir.ssa import workspace
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE

_AMBIENT = {"$_builder": Rewriter(), "rewriter": Rewriter(), "$_loc": Opaque.LOCATION, "$_ctxt": Opaque.CONTEXT}
_PDL_CLASSES = ("Attribute", "Type", "Value", "Operation")

_interpreters: dict[tuple[int, Ods | None], Interpreter] = {}
"""By the `id` of the registry, which each keeps alive."""


def _namespace(source: Ods | None) -> Namespace:
    """A name without a qualifier is sought in the dialect of the matched op."""
    state = workspace()
    if (key := (id(state.registry), source)) not in _interpreters:
        _interpreters[key] = Interpreter(state.registry, None, source.tree if source else None, source)
    program = _interpreters[key]
    path = path_of(state.root.ods.newest.cpp_class)[:-1] if isinstance(state.root, Op) else ()
    if (own := ("fragment", path)) not in program.kept:
        program.kept[own] = Namespace(program, source.tree.main if source else None, path, is_fragment=True)
    namespace: Namespace = program.kept[own]
    return namespace


@frozen
class Code:
    """C++ text, with the place that its faults are charged to."""

    text: str
    location: Location | None = None

    @contextmanager
    def _scope(self, natives: Natives) -> Iterator[Scope]:
        state, namespace = ir_context(), _namespace(natives.source)
        outer, state.site = state.site, self.location or state.site
        try:
            assert isinstance(namespace.program, Interpreter)
            with namespace.program.running(natives):
                yield Scope(namespace, Frame())
        except Unsupported as error:
            reason = str(error) if error.is_placed else f"cannot evaluate {quoted(self.text)}: {error}"
            place = error.site or self.location
            raise type(error)(f"{reason} (at {place})" if place else reason) from None
        state.site = outer

    def _evaluate(self, placeholders: Mapping[str, Any], natives: Natives, finish: Any) -> Any:
        with self._scope(natives) as scope:
            for name, each in {**_AMBIENT, **placeholders}.items():
                own = each if isinstance(each, Variable) else Variable(each)
                scope.define(name, from_model(own.value), own.type)
            result = finish(scope.value(parsed_expression(self.text)))
            for name, each in placeholders.items():
                if isinstance(each, Variable):
                    each.value = exported(scope.variables[name])
            return result

    def evaluate(self, placeholders: Mapping[str, Any], natives: Natives) -> Any:
        """As an expression. A placeholder that it may write is given as a `Variable`."""
        return self._evaluate(placeholders, natives, exported)

    def condition(self, placeholders: Mapping[str, Any], natives: Natives) -> Any:
        return self._evaluate(placeholders, natives, truth)

    def holds(self, placeholders: Mapping[str, Any], natives: Natives, name: str = "") -> bool:
        condition, state = self.condition(placeholders, natives), ir_context()
        outer, state.site = state.site, self.location or state.site
        outcome = noted_test(name or self.text, condition)
        state.site = outer
        return outcome

    def call(self, arguments: Sequence[Any], natives: Natives, is_constraint: bool) -> Any:
        """As a function that PDL calls. PDL casts each argument to its parameter's class, or fails a constraint."""
        with self._scope(natives) as scope:
            function, body = parsed_function(self.text)
            parameters = parameters_in(function["declarator"]["parameters"].children, scope.namespace)
            passed = [Rewriter(), *map(from_model, arguments)]
            if len(parameters) != len(passed):
                raise Unsupported(f"it takes {len(parameters)} arguments, and gets {len(passed)}")
            for number, parameter in enumerate(parameters):
                if parameter.type.is_handle and parameter.type.name not in _PDL_CLASSES:
                    if is_constraint and not classes.isa((parameter.type,), passed[number]):
                        return FALSE
                    passed[number] = classes.cast(parameter.type, passed[number])
            scope.frame.has_result = function["type"].text != "void"
            scope.frame.result = AUTO if scope.frame.has_result else VOID
            pass_arguments(scope, parameters, passed)
            return exported(run_body(scope, body, "it", merges=False)[0])
