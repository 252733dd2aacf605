"""Runs C++ expressions and statements. `&&`, `||`, `?:` and `if` fork, so what C++ would skip is skipped."""

from __future__ import annotations

import re
import struct
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import evolve, frozen
from tree_sitter import Node

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp import calls, integers, library, operators, overloads
from verify.cpp.conversions import assigned, converted, in_common_type, sample_of, truth
from verify.cpp.natives import Natives
from verify.cpp.objects import Function, Variable, unqualified
from verify.cpp.syntax import children, described, name_and_templates, part, quoted, text_of, type_name
from verify.smt.terms.values import FALSE, TRUE, integer, ite

MAX_ITERATIONS = 64

_UNSET = object()
_HARMLESS_USING = r"using\s+(namespace\s+(::)?(mlir|llvm)(::arith)?|(::)?(mlir|llvm)::\w+)\s*;"
_TESTS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||", "!", "and", "or", "not")
_LITERALS = {"true": TRUE, "false": FALSE, "null": None}


class Quoted(Unsupported):
    """It quotes the C++ that has no model."""


@frozen(eq=False)
class _Jump:
    keyword: str
    """`return`, `break` or `continue`."""
    value: Any = None


@contextmanager
def quoting(text: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except Quoted:
        raise
    except Unsupported as error:
        raise Quoted(f"cannot evaluate {quoted(text())}: {error}") from None


def _number(text: str) -> Any:
    if text[0] in "+-":
        return operators.unary(text[0], _number(text[1:]))
    if (whole := integers.literal(text)) is not None:
        return whole
    found = re.fullmatch(r"((?=.*[.e])[\d.]+(?:e[+-]?\d+)?)(f?)", text.lower())
    try:
        number = float(found[1] if found else "")
    except ValueError:
        raise Unsupported("this literal has no model") from None
    if found and found[2]:
        # It is held as a `double`, so an integer beside it would not be rounded as C++ does.
        if number >= 1 << 24:
            raise Unsupported("a `float` this large has no model")
        return struct.unpack("f", struct.pack("f", number))[0]
    return number


def _declared_name(declarator: Node) -> str:
    while declarator.type in ("reference_declarator", "pointer_declarator"):
        declarator = children(declarator)[-1]
    if declarator.type != "identifier":
        raise Unsupported(f"a {described(declarator)} has no model")
    return text_of(declarator)


def _gives_value(node: Node) -> bool:
    if node.type == "return_statement":
        return bool(children(node))
    return any(_gives_value(child) for child in children(node) if child.type != "lambda_expression")


def parameters_of(declarator: Node | None) -> list[Node]:
    return children(part(declarator, "parameters")) if declarator else []


class Scope:
    """The variables that some C++ can see, and the running of that C++."""

    def __init__(self, variables: Mapping[str, Variable], natives: Natives) -> None:
        self._variables, self._natives = ChainMap[str, Variable]({}, dict(variables)), natives

    def _inner(self) -> Scope:
        return Scope(self._variables, self._natives)

    def value(self, node: Node) -> Any:
        if node.type in _LITERALS:
            return _LITERALS[node.type]
        with quoting(lambda: text_of(node)):
            if node.type not in _EXPRESSIONS:
                raise Unsupported(f"a {described(node)} has no model")
            return _EXPRESSIONS[node.type](self, node)

    def _values(self, node: Node) -> list[Any]:
        return [self.value(child) for child in children(node)]

    def _variable(self, node: Node) -> Variable:
        """One that is about to be written."""
        variable = self._variables.get(text_of(node))
        if variable is None or not variable.is_writable:
            raise Unsupported("only a local variable that no reference may stand for can be written")
        return variable

    def _name(self, node: Node) -> Any:
        if (variable := self._variables.get(text_of(node))) is None:
            return calls.named_constant("".join(text_of(node).split()), self._natives)
        if variable.value is _UNSET:
            raise Unsupported("it has no value yet")
        return variable.value

    def _unary(self, node: Node) -> Any:
        sign, argument = text_of(part(node, "operator")), part(node, "argument")
        if sign == "&":
            return self._variable(argument)
        value = self.value(argument)
        return operators.dereferenced(value) if sign == "*" else operators.unary(sign.replace("not", "!"), value)

    def _binary(self, node: Node) -> Any:
        sign, left, right = text_of(part(node, "operator")), self.value(part(node, "left")), part(node, "right")
        if sign in ("&&", "and"):
            return truth(self.value(right)) if truth(left) else FALSE
        if sign in ("||", "or"):
            return TRUE if truth(left) else truth(self.value(right))
        return operators.binary(sign, left, self.value(right))

    def _conditional(self, node: Node) -> Any:
        arms = part(node, "consequence"), part(node, "alternative")
        taken, skipped = arms if truth(self.value(part(node, "condition"))) else arms[::-1]
        return in_common_type(self.value(taken), self._sample(skipped))

    def _sample(self, node: Node) -> Any:
        """Some value of the type of an expression, if that shows without running it."""
        if node.type == "parenthesized_expression":
            return self._sample(children(node)[0])
        if node.type == "cast_expression":
            return sample_of(type_name(part(node, "type")))
        if node.type == "call_expression" and part(node, "function").type != "field_expression":
            found = re.fullmatch(r"static_cast<(.*)>|(.*)", type_name(part(node, "function")))
            return sample_of((found[1] or found[2]).strip()) if found else None
        if node.type in ("binary_expression", "unary_expression"):
            return TRUE if text_of(part(node, "operator")) in _TESTS else None
        if node.type in ("number_literal", "true", "false") or unqualified(text_of(node)) == "nullopt":
            return self.value(node)
        variable = self._variables.get(text_of(node))
        return variable and variable.value

    def _update(self, node: Node) -> Any:
        sign, argument = text_of(part(node, "operator")), part(node, "argument")
        before = self.value(argument)
        after = self._store(argument, operators.binary(sign[0], before, integers.INT.of(1)))
        return after if text_of(node).startswith(sign) else before

    def _assignment(self, node: Node) -> Any:
        sign, left, value = text_of(part(node, "operator")), part(node, "left"), self.value(part(node, "right"))
        return self._store(left, value if sign == "=" else operators.binary(sign[:-1], self.value(left), value))

    def _store(self, target: Node, value: Any) -> Any:
        variable = self._variable(target)
        variable.value = assigned(value, variable)
        return variable.value

    def _call(self, node: Node) -> Any:
        callee, listed = part(node, "function"), part(node, "arguments")
        if callee.type == "field_expression":
            subject = self.value(part(callee, "argument"))
            if text_of(part(callee, "operator")) == "->":
                subject = operators.dereferenced(subject)
            name, templates = name_and_templates(part(callee, "field"))
            given = children(listed)
            written = [self._variable(given.pop())] if given and name in library.numbers.WRITES_LAST_ARGUMENT else []
            return calls.call_method(subject, name, templates, [*map(self.value, given), *written])
        if re.fullmatch(r"(::)?std::equal_to<>\(\)", text_of(callee)):
            return calls.call_function("equal_to", None, self._values(listed), {})
        if callee.type in ("lambda_expression", "parenthesized_expression") or text_of(callee) in self._variables:
            function = self.value(callee)
            if not isinstance(function, Function):
                raise Unsupported("it is no function")
            return function.call(*self._values(listed))
        return calls.call_function(*name_and_templates(callee), self._values(listed), self._natives)

    def _lambda(self, node: Node) -> Function:
        captures = text_of(part(node, "captures")).strip("[]").replace(" ", "").split(",")
        if not all(re.fullmatch(r"=|&?[\w$]*", capture) for capture in captures):
            raise Unsupported("this capture has no model")
        shared = {
            name for name in self._variables if f"&{name}" in captures or ("&" in captures and name not in captures)
        }
        seen = {
            name: each if name in shared else evolve(each, is_writable=False) for name, each in self._variables.items()
        }
        declarator = node.child_by_field_name("declarator")
        trailing = [each for each in children(declarator) if each.type == "trailing_return_type"] if declarator else []

        def call(*arguments: Any) -> Any:
            body = part(node, "body")
            declared = type_name(children(trailing[0])[0]) if trailing else "auto" if _gives_value(body) else "void"
            result = Scope(seen, self._natives).invoke(parameters_of(declarator), arguments, body, declared == "void")
            return None if declared == "void" else converted(result, declared)

        return Function(call)

    def invoke(self, parameters: Sequence[Node], arguments: Sequence[Any], body: Node, is_void: bool) -> Any:
        if len(parameters) != len(arguments):
            raise Unsupported(f"it takes {len(parameters)} arguments, and gets {len(arguments)}")
        for parameter, argument in zip(parameters, arguments, strict=True):
            if declarator := parameter.child_by_field_name("declarator"):
                self._define(type_name(part(parameter, "type")), declarator, argument)
        returned = self._run(body)
        require(is_void or returned is not None, "a function with a result must not end without a return", latent=True)
        return returned.value if returned else None

    def _define(self, declared: str, declarator: Node, value: Any) -> Variable:
        is_pointer = declarator.type == "pointer_declarator" and isinstance(value, Variable)
        is_reference = declarator.type == "reference_declarator"
        # A reference is held as a copy, so neither it nor what it stands for may be written.
        for other in self._variables.values() if is_reference else ():
            other.is_writable &= other.value is not value
        value = value if value is _UNSET or is_pointer else converted(value, declared)
        variable = Variable(value, declared, is_writable=not is_reference)
        self._variables[_declared_name(declarator)] = variable
        return variable

    def _initial(self, declared: str, initializer: Node | None) -> Any:
        if initializer is None:
            return calls.constructed(declared, []) if calls.has_default(declared) else _UNSET
        if initializer.type in ("argument_list", "initializer_list") and "<" not in declared:
            return calls.constructed(declared, self._values(initializer))
        return self.value(initializer)

    def _declare(self, node: Node) -> Any:
        """Gives the value of the last variable, which is what a condition tests."""
        if any(child.type == "storage_class_specifier" for child in node.children):
            raise Unsupported("a static variable has no model")
        declared = type_name(part(node, "type"))
        for declarator in node.children_by_field_name("declarator"):
            name, initializer = declarator, node.child_by_field_name("value")
            if declarator.type == "init_declarator":
                name, initializer = part(declarator, "declarator"), part(declarator, "value")
            # `APInt a(w, v)` also reads as the declaration of a function.
            if declarator.type == "function_declarator" and (arguments := parameters_of(declarator)):
                value = calls.constructed(declared, [self._name(each) for each in arguments])
                variable = self._define(declared, part(declarator, "declarator"), value)
                continue
            if name.type == "reference_declarator" and initializer:
                if text_of(initializer) in self._variables:
                    raise Unsupported("a reference to a variable has no model")
                for word in self._variables.keys() & re.findall(r"[\w$]+", text_of(initializer)):
                    self._variables[word].is_writable = False
            variable = self._define(declared, name, self._initial(declared, initializer))
        return variable.value

    def _if(self, node: Node) -> _Jump | None:
        clause = part(node, "condition")
        if initializer := clause.child_by_field_name("initializer"):
            self._run_all(children(initializer))
        test = part(clause, "value")
        if truth(self._declare(test) if test.type == "declaration" else self.value(test)):
            return self._run(part(node, "consequence"))
        alternative = node.child_by_field_name("alternative")
        return self._run_all(children(alternative)) if alternative else None

    def _for_each(self, node: Node) -> _Jump | None:
        for item in library.support.items(self.value(part(node, "right"))):
            scope = self._inner()
            scope._define(type_name(part(node, "type")), part(node, "declarator"), item)
            if (jump := scope._run(part(node, "body"))) and jump.keyword != "continue":
                return jump if jump.keyword == "return" else None
        return None

    def _for(self, node: Node) -> _Jump | None:
        start, test, step = map(node.child_by_field_name, ("initializer", "condition", "update"))
        if start:
            (self._declare if start.type == "declaration" else self.value)(start)
        for _ in range(MAX_ITERATIONS + 1):
            goes_on = truth(self.value(test)) if test else TRUE
            # As in a loop over a shape, the scope says how far a rank is followed.
            ir_context().bound_rank(ite(goes_on, integer(1), integer(0)))
            if not goes_on:
                return None
            if (jump := self._run(part(node, "body"))) and jump.keyword != "continue":
                return jump if jump.keyword == "return" else None
            if step:
                self.value(step)
        raise Unsupported(f"a loop runs at most {MAX_ITERATIONS} times")

    def _run_all(self, statements: Sequence[Node]) -> _Jump | None:
        return next(filter(None, map(self._run, statements)), None)

    def _run(self, node: Node) -> _Jump | None:
        with quoting(lambda: text_of(node)):
            match node.type:
                case "compound_statement":
                    return self._inner()._run_all(children(node))
                case "if_statement":
                    return self._inner()._if(node)
                case "for_range_loop":
                    return self._for_each(node)
                case "for_statement":
                    return self._inner()._for(node)
                case "break_statement" | "continue_statement":
                    return _Jump(node.type.removesuffix("_statement"))
                case "return_statement":
                    # `return {}` gives a null handle.
                    values = [self.value(child) for child in children(node) if text_of(child) != "{}"]
                    return _Jump("return", values[0] if values else None)
                case "declaration":
                    self._declare(node)
                case "expression_statement":
                    self._values(node)
                case "using_declaration" if re.fullmatch(_HARMLESS_USING, text_of(node)):
                    pass
                case _:
                    raise Unsupported(f"a {described(node)} has no model")
        return None


def _cast(scope: Scope, node: Node) -> Any:
    declared, value = type_name(part(node, "type")), scope.value(part(node, "value"))
    return None if declared == "void" else converted(value, declared)


def _subscript(scope: Scope, node: Node) -> Any:
    return overloads.call("[]", [scope.value(part(node, "argument")), *scope._values(part(node, "indices"))])


_EXPRESSIONS: dict[str, Callable[[Scope, Node], Any]] = {
    "identifier": Scope._name,
    "qualified_identifier": Scope._name,
    "number_literal": lambda _, node: _number(text_of(node)),
    "string_literal": lambda _, node: text_of(node),
    "concatenated_string": lambda _, node: text_of(node),
    "update_expression": Scope._update,
    "parenthesized_expression": lambda scope, node: scope.value(children(node)[0]),
    "initializer_list": Scope._values,
    "unary_expression": Scope._unary,
    "pointer_expression": Scope._unary,
    "binary_expression": Scope._binary,
    "conditional_expression": Scope._conditional,
    "assignment_expression": Scope._assignment,
    "call_expression": Scope._call,
    "lambda_expression": Scope._lambda,
    "cast_expression": _cast,
    "subscript_expression": _subscript,
    "compound_literal_expression": lambda scope, node: scope._initial(
        type_name(part(node, "type")), part(node, "value")
    ),
}
