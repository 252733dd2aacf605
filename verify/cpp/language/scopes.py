"""The variables that some C++ can see, and the running of that C++.

Expressions and statements each have a table of what to do for a kind of node. `interpreter.py` fills them in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from attrs import define, field

from verify.base.context import Test, ir_context
from verify.base.errors import Inconclusive, Location, Unsupported
from verify.base.quoting import quoted
from verify.cpp.api.edits import Place
from verify.cpp.language.namespaces import Namespace
from verify.cpp.source.syntax import Node
from verify.cpp.values.cpp_types import AUTO, CppType
from verify.cpp.values.flow import Exits
from verify.cpp.values.machine import Cell, Reference, loaded, machine, roots_of
from verify.cpp.values.objects import Restorer
from verify.smt.terms.paths import TooLarge, current
from verify.smt.terms.values import Bool, context, is_concrete

MAX_STATEMENTS = 100_000
"""In one run."""

F = TypeVar("F", bound=Callable[..., Any])

_EXPRESSIONS: dict[str, Callable[[Scope, Node], Any]] = {}
_STATEMENTS: dict[str, Callable[[Scope, Node], Exits]] = {}


def _filling(table: dict[str, Any], types: tuple[str, ...]) -> Callable[[F], F]:
    def add(function: F) -> F:
        table.update(dict.fromkeys(types, function))
        return function

    return add


def expression(*types: str) -> Callable[[F], F]:
    """The function gives a value, or a `Reference` for an lvalue."""
    return _filling(_EXPRESSIONS, types)


def statement(*types: str) -> Callable[[F], F]:
    return _filling(_STATEMENTS, types)


@define(eq=False)
class Frame:
    """One call of a function or a lambda."""

    result: CppType = AUTO
    gives_reference: bool = False
    this: Any = None
    file: str | None = None
    """As locations name it. Without one, the caller's statement answers for all that happens here."""
    quotes: bool = True
    """Whether what has no model is quoted from here. Users do not know our own C++."""
    cells: list[Cell] = field(factory=list)
    made: dict[int, tuple[Any, Place]] = field(factory=dict)
    """The `return` that made each value or attribute which a callee has given it."""
    has_result: bool = False
    """It is declared to have one, though `result` leaves the type open."""


class Pack(Reference):
    """A parameter that takes all the remaining arguments."""

    __slots__ = ("items",)

    def __init__(self, items: tuple[Reference, ...]) -> None:
        self.items = items

    def get(self) -> Any:
        raise Unsupported("a pack has a model only where it is expanded among arguments")


class Scope:
    """A block."""

    __slots__ = ("frame", "namespace", "outer", "restorers", "variables")

    def __init__(self, namespace: Namespace, frame: Frame, outer: Scope | None = None) -> None:
        self.namespace, self.frame, self.outer = namespace, frame, outer
        self.variables: dict[str, Any] = {}
        self.restorers: list[Restorer] = []

    def inner(self) -> Scope:
        return Scope(self.namespace, self.frame, self)

    def variable(self, name: str) -> Reference | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.variables:
                found: Reference = scope.variables[name]
                return found
            scope = scope.outer
        return None

    def define(self, name: str, value: Any, type_: CppType) -> Cell:
        cell = self.variables[name] = Cell(value, type_, name)
        self.frame.cells.append(cell)
        if self.frame.file is not None and len(ir_context().calls) == 1:
            ir_context().variables[name] = value
        if isinstance(value, Restorer):
            self.restorers.append(value)
        return cell

    def _quote(self, error: Unsupported, node: Node) -> None:
        if self.frame.quotes and not error.is_placed:
            error.args, error.is_placed = (f"cannot evaluate {quoted(node.text)}: {error}",), True
            error.site = ir_context().site if self.frame.file else None

    def operand(self, node: Node) -> Any:
        try:
            if node.type not in _EXPRESSIONS:
                raise Unsupported(f"a {node.described} has no model")
            return _EXPRESSIONS[node.type](self, node)
        except Unsupported as error:
            self._quote(error, node)
            raise

    def value(self, node: Node) -> Any:
        try:
            return loaded(self.operand(node))
        except Unsupported as error:
            self._quote(error, node)
            raise

    def stand_at(self, node: Node) -> None:
        """It answers for what happens next."""
        if self.frame.file is not None:
            ir_context().site = Location(self.frame.file, node.line)

    def run(self, node: Node) -> Exits:
        own = machine()
        own.statements += 1
        if self.frame.file is not None:
            state = ir_context()
            state.site = Location(self.frame.file, node.line)
            state.before_statement(node)
            state.reached.setdefault(node, []).append((len(current().steps), context()))
        try:
            if own.statements > MAX_STATEMENTS:
                raise TooLarge if is_concrete() else Inconclusive(f"a run takes at most {MAX_STATEMENTS} statements")
            if node.type not in _STATEMENTS:
                raise Unsupported(f"a {node.described} has no model")
            return _STATEMENTS[node.type](self, node)
        except Unsupported as error:
            self._quote(error, node)
            raise

    def note(self, test: Node, outcome: Bool, words: str = "{}") -> None:
        """A branch that was taken one way."""
        if self.frame.file is not None and outcome.is_constant:
            ir_context().tests.append(
                Test(Location(self.frame.file, test.line), words.format(test.text), bool(outcome), ir_context().calls)
            )

    def closed(self, exits: Exits) -> Exits:
        """Runs its destructors, on each way out."""
        for restorer in reversed(self.restorers):
            for store in [machine().store] if exits is None else [each.store for each in exits]:
                store[restorer.variable] = restorer.value
        return exits


def _expanded(scope: Scope, node: Node) -> Iterator[tuple[Scope, Node]]:
    """An argument, or the pattern of a `...` once for each item of its pack."""
    if node.type != "parameter_pack_expansion":
        yield scope, node
        return
    pattern = node["pattern"]
    packs = [(word, own) for word in pattern.words if isinstance(own := scope.variable(word), Pack)]
    if len(packs) != 1:
        raise Unsupported("this expansion of a pack has no model")
    types = {name: AUTO for name, bound in scope.namespace.bindings.items() if isinstance(bound, tuple)}
    for item in packs[0][1].items:
        inner = Scope(scope.namespace.with_bindings(types), scope.frame, scope)
        inner.variables[packs[0][0]] = item
        yield inner, pattern


def unsequenced(scope: Scope, nodes: Sequence[Node]) -> list[Any]:
    """Operands that C++ may work out in any order. It refuses those for which that would matter."""
    listed = [each for node in nodes for each in _expanded(scope, node)]
    if len(listed) < 2:
        return [inner.operand(node) for inner, node in listed]
    own, operands = machine(), []
    marks, first_new = [(len(own.reads), len(own.writes))], own.cells
    for inner, node in listed:
        operands.append(inner.operand(node))
        marks.append((len(own.reads), len(own.writes)))
    if marks[0][1] != marks[-1][1]:
        spans = list(pairwise(marks))
        written = [{cell for cell in own.writes[a[1] : b[1]] if cell.serial <= first_new} for a, b in spans]
        for number, ((a, b), operand) in enumerate(zip(spans, operands, strict=True)):
            touched = {*own.reads[a[0] : b[0]], *written[number], *roots_of(operand)}
            for cell in (each for other, cells in enumerate(written) if other != number for each in cells & touched):
                raise Unsupported(
                    f"one operand writes `{cell.name}` and another uses it, in an order that C++ leaves open"
                )
    return operands
