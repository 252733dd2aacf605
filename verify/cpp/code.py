"""A piece of C++ from a pattern file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Location, Unsupported
from verify.base.faults import noted_test
from verify.cpp import classes
from verify.cpp.conversions import truth
from verify.cpp.interpreter import Scope, parameters_of, quoting
from verify.cpp.natives import Natives
from verify.cpp.objects import Opaque, Variable, unqualified
from verify.cpp.syntax import parsed_expression, parsed_function, part, quoted, type_name
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE

_AMBIENT = {"$_builder": Rewriter(), "rewriter": Rewriter(), "$_loc": Opaque.LOCATION, "$_ctxt": Opaque.CONTEXT}
_PDL_CLASSES = ("Attribute", "Type", "Value", "Operation")


@frozen
class Code:
    """C++ text, with the place that its faults are charged to."""

    text: str
    location: Location | None = None

    @contextmanager
    def _located(self) -> Iterator[None]:
        state = ir_context()
        outer, state.site = state.site, self.location or state.site
        try:
            with quoting(lambda: self.text):
                yield
        except RecursionError:
            raise Unsupported(f"{quoted(self.text)} nests or recurses too deeply") from None
        except Unsupported as error:
            raise Unsupported(f"{error} (at {self.location})" if self.location else str(error)) from None
        state.site = outer

    def evaluate(self, placeholders: Mapping[str, Any], natives: Natives) -> Any:
        """As an expression. A placeholder that it may write is given as a `Variable`."""
        variables = {
            name: each if isinstance(each, Variable) else Variable(each, is_writable=False)
            for name, each in {**_AMBIENT, **placeholders}.items()
        }
        with self._located():
            return Scope(variables, natives).value(parsed_expression(self.text))

    def holds(self, placeholders: Mapping[str, Any], natives: Natives, name: str = "") -> bool:
        value = self.evaluate(placeholders, natives)
        with self._located():
            return noted_test(name or self.text, truth(value))

    def call(self, arguments: Sequence[Any], natives: Natives, is_constraint: bool) -> Any:
        """As a function that PDL calls. PDL casts each argument to its parameter's class, or fails a constraint."""
        with self._located():
            function = parsed_function(self.text)
            parameters, passed = parameters_of(part(function, "declarator")), [Rewriter(), *arguments]
            for parameter, argument in zip(parameters, passed, strict=False):
                declared = type_name(part(parameter, "type"))
                if classes.is_handle_class(declared) and unqualified(declared) not in _PDL_CLASSES:
                    if is_constraint and not classes.isa((declared,), argument):
                        return FALSE
                    classes.cast(declared, argument)
            is_void = type_name(part(function, "type")) == "void"
            return Scope({}, natives).invoke(parameters, passed, part(function, "body"), is_void)
