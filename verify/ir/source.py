"""The source IR, made on demand.

An operand starts as a function argument, which stands for any value. It becomes the result of an op, a
constant or another operand only when the rule asks, and then on a path of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from verify.ir.attributes import Attribute, Form, not_constant, static_count
from verify.ir.blocks import Block
from verify.ir.context import Verifying, ir_context, verifying
from verify.ir.errors import Unsupported
from verify.ir.int64 import INT64_MAX, INT64_MIN, Int64
from verify.ir.operation import Operation, Part
from verify.ir.releases import release_in
from verify.ir.small_vector import SmallVector
from verify.ir.types import INDEX, Container, Element, Type
from verify.ir.values import Mixed, Value
from verify.smt.symbols import Domain, Role
from verify.smt.values import Bool, Int, forall, given, integer, unconditionally, unknown_bool, unknown_int

T = TypeVar("T")


class Input(Value):
    """A value of the source. Its producer, if any, dominates the root."""

    def __init__(self, type_: Type, name: str) -> None:
        super().__init__(type_, name)
        self._alias: Input | None = None
        self._ruled_out: set[str] = set()
        self._distinct: list[Input] = []
        self.asked_constant: Attribute | None = None

    def resolved(self) -> Input:
        return self if self._alias is None else self._alias.resolved()

    @property
    def attribute(self) -> Attribute:
        value = self.resolved()
        if value.producer is not None:
            return not_constant(value.type)
        if value.asked_constant is None:
            with unconditionally():
                value.asked_constant = Attribute.unknown(value.name, value.type)
        return value.asked_constant

    def defining_op(self, name: str) -> Operation | None:
        value, cls = self.resolved(), ir_context().op_class(name)
        if cls.constant_result is not Operation.constant_result:
            raise Unsupported(f"{name} is matched as an op; use `value.constant`")
        if value.producer is None and name not in value._ruled_out:
            # The path with less IR comes first, and so does its counterexample.
            if ~unknown_bool(f"{value.name} comes from {name}"):
                value._ruled_out.add(name)
            else:
                with unconditionally():
                    value._produce_with(cls)
        return super().defining_op(name)

    def _produce_with(self, cls: type[Operation]) -> None:
        self._be_no_constant()
        op = cls.arbitrary(Fresh(f"{self.name}.", self.type))
        index = Fresh(f"{self.name}.").choice("result_number", range(len(op.results)))
        given(op.results[index].type == self.type)
        op.label = self.name
        op.results = tuple(
            self if i == index else Input(result.type, f"{self.name}#{i}") for i, result in enumerate(op.results)
        )
        for result in op.results:
            result.producer = op
        assume_valid(op)

    def _be_no_constant(self) -> None:
        if self.asked_constant is not None:
            given(self.asked_constant.has_form(Form.NONE))

    def _depends_on(self, other: Input) -> bool:
        operands = [value.resolved() for _, value in self.producer.uses()] if self.producer else []
        return any(value is other or (isinstance(value, Input) and value._depends_on(other)) for value in operands)

    def _can_be(self, other: Input) -> bool:
        for a, b in ((self, other), (other, self)):
            if any(value.resolved() is b for value in a._distinct) or a._depends_on(b):
                return False
            if a.producer is not None and a.producer.name in b._ruled_out:
                return False
        if self.producer is None or other.producer is None:
            return True
        return type(self.producer) is type(other.producer) and self._result_number() == other._result_number()

    def _result_number(self) -> int:
        assert self.producer is not None
        return next(i for i, result in enumerate(self.producer.results) if result.resolved() is self)

    def is_same(self, other: Value) -> bool:
        if self is other or not isinstance(other, Input) or not self._can_be(other):
            return self is other
        if unknown_bool(" is ".join(sorted((self.name, other.name)))):
            with unconditionally():
                self._unify(other)
            return True
        self._distinct.append(other)
        return False

    def _unify(self, other: Input) -> None:
        if self is other:
            return
        given(self._can_be(other))
        kept, merged = (other, self) if self.producer is None and other.producer is not None else (self, other)
        given(kept.type == merged.type, "one value has one type")
        if kept.producer is not None:
            merged._be_no_constant()
        elif merged.asked_constant is not None:
            a, b = kept.attribute, merged.asked_constant
            same = forall(Domain.LANE, static_count(a.type), lambda i: a.lane(i).equals(b.lane(i)))
            given((a.form == b.form) & a.first.equals(b.first) & same)
        merged._alias = kept
        kept._ruled_out |= merged._ruled_out
        kept._distinct += merged._distinct
        if kept.producer is not None and merged.producer is not None and kept.producer is not merged.producer:
            _unify_ops(kept.producer, merged.producer)


def _unify_ops(kept: Operation, merged: Operation) -> None:
    given(len(kept.results) == len(merged.results))
    for a, b in zip(kept.results, merged.results, strict=True):
        a, b = a.resolved(), b.resolved()
        if a is not b:
            assert isinstance(a, Input) and isinstance(b, Input)
            given(a.type == b.type)
            b._alias = a
            a._distinct += b._distinct
    for name, part in kept.signature.items():
        if part is Part.ATTRIBUTE:
            given(kept.fields[name] == merged.fields[name])
        else:
            _unify_operands(kept.fields[name], merged.fields[name])


def _unify_operands(a: Any, b: Any) -> None:
    if isinstance(a, Block):
        raise Unsupported("asking whether two matched ops with regions are the same op")
    if isinstance(a, SmallVector):
        given(a.length == b.length)
        for pair in zip(a, b, strict=True):
            _unify_operands(*pair)
    elif isinstance(a, Mixed):
        given((a.is_literal == b.is_literal) & (a.static == b.static))
        if not a.is_literal:
            _unify_operands(a.operand, b.operand)
    else:
        a.resolved()._unify(b.resolved())


def assume_valid(op: Operation) -> None:
    given(release_in(op.releases), f"the release has {op.name}")
    with verifying(Verifying.SOURCE):
        op.verify()


class Fresh:
    """Makes the unknown parts of one op. Names are paths from the root, so each run makes the same ones.

    A hint says what the verifier will demand anyway, and saves the solver from deriving it. Hints are ignored
    when the verifier itself is under test.
    """

    def __init__(self, prefix: str = "", result_type: Type | None = None, hints: bool = True) -> None:
        self.prefix = prefix
        self._result_type = result_type
        self._hints = hints

    def type(self, name: str, element: Element | None = None, container: Int | Container | None = None) -> Type:
        return self._type(name, element, container, INT64_MAX)

    def low_rank_type(self, name: str, element: Element | None = None, container: Container | None = None) -> Type:
        """A type whose rank is within the bound, but stays symbolic."""
        ir_context().note_rank_bound()
        return self._type(name, element, container, ir_context().max_rank)

    def _type(self, name: str, element: Element | None, container: Int | Container | None, rank: int) -> Type:
        if not self._hints:
            element = container = None
        return Type.unknown(self.prefix + name, element, None if container is None else integer(container), rank)

    def same_type(self, name: str, hint: Type) -> Type:
        return hint if self._hints else self.type(name)

    def result_type(self) -> Type:
        """For an op with one result."""
        return self._result_type or self.type("result")

    def value(self, name: str, type_: Type | None = None) -> Input:
        return Input(type_ or self.type(name), self.prefix + name)

    def prefer(self, name: str, usual: Bool) -> None:
        """Counterexamples meet `usual` if they can. No input is ruled out."""
        given(usual | unknown_bool(f"unusual({self.prefix}{name})", role=Role.ODDITY))

    def flag(self, name: str, *args: Int) -> Bool:
        return unknown_bool(self.prefix + name, *args)

    def number(self, name: str, *args: Int, low: int = INT64_MIN, high: int = INT64_MAX) -> Int64:
        return Int64(unknown_int(self.prefix + name, *args, role=Role.NUMBER, low=low, high=high))

    def option(self, name: str, count: int, *args: Int) -> Int:
        """One of `count` alternatives, without a fork."""
        return unknown_int(self.prefix + name, *args, role=Role.CHOICE, low=0, high=count - 1)

    def choice(self, name: str, options: Sequence[T]) -> T:
        """Forks on each of `options`. Counterexamples are sought in their order."""
        given(len(options) > 0)
        return options[self.option(name, len(options)).concrete()]

    def length(self, name: str, high: int = INT64_MAX) -> Int:
        return unknown_int(f"{self.prefix}{name}.size", role=Role.CHOICE, low=0, high=high)

    def numbers(self, name: str) -> SmallVector[Int64]:
        return SmallVector.generated(self.length(name), lambda index: self.number(name, index))

    def _entries(self, name: str, high: int, make: Any) -> SmallVector[Any]:
        return SmallVector.generated(self.length(name, high), lambda index: make(f"{name}[{index.concrete()}]"))

    def values(self, name: str, type_: Type, at_most: int = INT64_MAX) -> SmallVector[Value]:
        return self._entries(name, at_most, lambda entry: self.value(entry, type_))

    def mixed_list(self, name: str) -> SmallVector[Mixed]:
        def entry(name: str) -> Mixed:
            literal = self.number(f"{name}.literal", low=INT64_MIN + 1)
            return Mixed(~self.flag(f"{name}.is_value"), literal, self.value(name, INDEX))

        return self._entries(name, INT64_MAX, entry)
