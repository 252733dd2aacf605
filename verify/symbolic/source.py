"""The source IR, made on demand.

An operand starts as a function argument, which stands for any value. It becomes the result of an op, a
constant or another operand only when the rule asks, and then on a path of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

from verify.base.context import Verifying, ir_context, verifying
from verify.base.errors import Unsupported
from verify.base.int64 import INT64_MAX, INT64_MIN, Int64
from verify.base.needs import Need
from verify.base.oddities import is_huge, note_oddities
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector
from verify.base.unknowns import Unknown, key_of
from verify.ir.affine import AffineExpr, AffineKind, AffineMap
from verify.ir.attributes import Attribute, Form, not_constant, static_count
from verify.ir.elements import Element
from verify.ir.mixed import Mixed
from verify.ir.ssa import ROOT, Block, Either, Operands, Operation, Part, Value, workspace
from verify.ir.types import INDEX, Container, Type
from verify.semantics.execution import Argument, Executable
from verify.semantics.tensors import Tensor, unknown_tensor
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.paths import current
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import (
    FALSE,
    TRUE,
    Bool,
    Int,
    all_of,
    any_of,
    boolean,
    forall,
    given,
    integer,
    is_concrete,
    prefer,
    unconditionally,
    unknown_bool,
    unknown_int,
)

T = TypeVar("T")


class Matchable(Executable):
    """An op that the source of a rule may have."""

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        """The most general instance. It may rule out only what the verifier would, or a bound that it records."""
        raise NotImplementedError

    @classmethod
    def holding(cls, constant: Attribute, fresh: Fresh) -> Self:
        """The same for a constant-like op that gives `constant`."""
        raise NotImplementedError

    @classmethod
    def around(cls, op: Operation, fresh: Fresh) -> Self:
        """The same for a wrapper that holds `op`."""
        raise NotImplementedError

    @classmethod
    def may_define(cls, value: Input) -> Bool:
        """Whether `value` comes from an op of this class, which is for the input to say."""
        # The path with less IR comes first, and so does its counterexample.
        return boolean(not ~unknown_bool(Key(Unknown.PRODUCER, value.name, cls.name)))


class Input(Argument):
    """A value of the source. It dominates the root, unless it is `late`."""

    def __init__(self, type_: Type, name: str, late: Bool = FALSE) -> None:
        super().__init__(type_, name)
        self.late = late
        """Only an operand of the root's user can be defined after the root."""
        self.has_other_uses = False
        self._alias: Input | None = None
        self._ruled_out: set[str] = set()
        self._distinct: list[Input] = []
        self._has_stand_in = False
        self.is_result: bool | None = None
        """Whether some op defines it, once a rule has asked that."""
        self.asked_constant: Attribute | None = None
        self.constant_op: Operation | None = None
        """The op of a constant, once a rule has asked for it. The value stays a constant, and has no producer."""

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

    def own_contents(self) -> Tensor:
        return unknown_tensor(self.name, self.type, self.asked_constant)

    def contents(self, read: Callable[[Value], Tensor]) -> Tensor:
        return self.own_contents()

    @property
    def has_one_use(self) -> Bool:
        if self._has_several_uses():
            return FALSE
        value, used_once = self.resolved(), workspace().used_once
        if not any(each.resolved() is value for each in used_once):
            if unknown_bool(Key("other_uses", value.name)):
                value.has_other_uses = True
                return FALSE
            used_once.append(value)
        return TRUE

    def is_used_elsewhere(self) -> bool:
        """Whether any op uses it but those that were matched."""
        value = self.resolved()
        if not value.has_other_uses and not any(each.resolved() is value for each in workspace().used_once):
            value.has_other_uses = bool(unknown_bool(Key("other_uses", value.name)))
        return value.has_other_uses

    def _has_several_uses(self) -> bool:
        """Two users that were matched apart may be one op, so this may fork."""
        root = workspace().root
        users = [op for op, operand in _uses_under(root) if operand is self.resolved()] if root else []
        if self.resolved().has_other_uses or len({id(op) for op in users}) < len(users):
            return True
        return not all(op == users[0] for op in users[1:])

    def dominates(self, op: Operation) -> Bool:
        if op.label != ROOT:
            raise Unsupported("asking whether a value dominates any op but the matched one")
        return ~self.resolved().late

    def defining_op(self, name: str) -> Operation | None:
        value, cls = self.resolved(), matchable(workspace().op_class(name))
        if value.late is not FALSE:
            raise Unsupported("asking where an operand of the matched op's user comes from")
        if cls.is_special_case and value._has_stand_in:
            raise Unsupported(f"asking for {name} after asking for any destination-style op")
        if value.producer is None and value.constant_op is None and name not in value._ruled_out:
            # The path with less IR comes first.
            if value.is_result is False or ~cls.may_define(value):
                value._ruled_out.add(name)
                value._must_be_printable()
            else:
                with unconditionally():
                    value._produce_with(cls)
        return value.constant_op if type(value.constant_op) is cls else super().defining_op(name)

    def is_defined_by(self, name: str) -> Bool:
        """A proof need not make the op of a constant, and so need not fork."""
        value, cls = self.resolved(), matchable(workspace().op_class(name))
        is_settled = value.producer or value.constant_op or value.is_ruled_out(name) or value.is_result is False
        if is_settled or is_concrete() or not cls.is_constant_like or value.late is not FALSE:
            return super().is_defined_by(name)
        return cls.may_define(value)

    def has_defining_op(self) -> bool:
        value = self.resolved()
        if value.producer is not None or value.constant_op is not None or value.late is not FALSE:
            return True
        if value.is_result is None:
            # An input that was made for another rule may name the op, and say nothing of any.
            listed = model.values if (model := current().model) else ()
            own = (key for key, _ in listed if (key.kind, key.path) == (Unknown.PRODUCER, value.name))
            names = ("any", *(key.argument for key in own))
            value.is_result = not all(~unknown_bool(Key(Unknown.PRODUCER, value.name, name)) for name in names)
            given(value.is_result or value.attribute.has_form(Form.NONE))
        return value.is_result

    def note_interface_query(self) -> None:
        self._has_stand_in = True

    def is_ruled_out(self, name: str) -> bool:
        """Whether it is known not to come from the op of that name."""
        return name in self._ruled_out

    def _must_be_printable(self) -> None:
        if self.asked_constant is not None and self.is_ruled_out("arith.constant"):
            is_index = self.asked_constant.is_integer & self.type.is_index
            given(not is_concrete() or ~is_index | (not self.is_ruled_out("index.constant")))
            self.asked_constant.must_be_printable(self.asked_constant.is_typed & self.is_constant & ~is_index)

    def _produce_with(self, cls: type[Matchable]) -> None:
        if cls.is_constant_like:
            self.constant_op = op = cls.holding(self.attribute, Fresh(f"{self.name}.", self.type))
            op.label, op.results = self.name, (self,)
            assume_valid(op)
            return
        self._be_no_constant()
        op = cls.arbitrary(Fresh(f"{self.name}.", self.type))
        index = Fresh(f"{self.name}.").choice("result_number", range(len(op.results)))
        given(op.results[index].type == self.type, "one value has one type")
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
            if b.is_result is False and (a.is_result or a.producer or a.constant_op):
                return False
            if a.producer is not None and a.producer.name in b._ruled_out:
                return False
            if a.constant_op is not None and (
                a.constant_op.name in b._ruled_out or (b.constant_op and b.constant_op.name != a.constant_op.name)
            ):
                return False
        if self.producer is None or other.producer is None:
            return True
        return type(self.producer) is type(other.producer) and self._result_number() == other._result_number()

    def _result_number(self) -> int:
        assert self.producer is not None
        return next(i for i, result in enumerate(self.producer.results) if result.resolved() is self)

    def is_same(self, other: Value) -> bool:
        if self is other or not isinstance(other, Input) or not (self._can_be(other) and other._can_be(self)):
            return self is other
        if self._is_said_to_be(other):
            with unconditionally():
                self._unify(other)
            for value in workspace().used_once:
                given(value.has_one_use)
            return True
        self._distinct.append(other)
        return False

    def _is_said_to_be(self, other: Input) -> Bool:
        return unknown_bool(Key(Unknown.SAME, *sorted((self.name, other.name))))

    def coincides(self, other: Value) -> Bool:
        """Two scalars that are one value are alike. That is all that a proof gets, and a concrete run does the rest."""
        if isinstance(other, Either):
            return other.coincides(self)
        a, b = self.resolved(), other.resolved()
        if is_concrete() or a is b or not isinstance(b, Input) or a.producer or b.producer:
            return a == b
        if not (a._can_be(b) and b._can_be(a)):
            return a == b
        same = a._is_said_to_be(b)
        alike = (a.attribute.form == b.attribute.form) & a.own_contents().only.is_copy_of(b.own_contents().only)
        given(same.implies((a.type == b.type) & a.type.is_one_element.implies(alike)))
        return same

    def _unify(self, other: Input) -> None:
        if self is other:
            return
        given(self._can_be(other))
        kept, merged = (other, self) if self.producer is None and other.producer is not None else (self, other)
        given(kept.type == merged.type, "one value has one type")
        if kept.late is not FALSE or merged.late is not FALSE:
            given(kept.late == merged.late)
        kept.late = FALSE if merged.late is FALSE else kept.late
        if kept.producer is not None:
            merged._be_no_constant()
        elif merged.asked_constant is not None:
            a, b = kept.attribute, merged.asked_constant
            same = forall(Domain.LANE, static_count(a.type), lambda i: a.lane(i).equals(b.lane(i)))
            given((a.form == b.form) & (a.storage == b.storage) & a.first.equals(b.first) & same)
        kept._absorb(merged)
        if kept.producer is not None and merged.producer is not None and kept.producer is not merged.producer:
            _unify_ops(kept.producer, merged.producer)

    def _absorb(self, merged: Input) -> None:
        merged._alias = self
        self._ruled_out |= merged._ruled_out
        self._distinct += merged._distinct
        self._has_stand_in |= merged._has_stand_in
        self.is_result = merged.is_result if self.is_result is None else self.is_result
        self.has_other_uses |= merged.has_other_uses
        self.constant_op = self.constant_op or merged.constant_op


def _uses_under(root: Operation) -> Iterator[tuple[Operation, Value]]:
    """Each operand that the root, or a known op that it depends on, is sure to have."""
    ops = [root]
    for op in ops:
        for operand in (value.resolved() for used, value in op.uses() if used.is_constant and used):
            yield op, operand
            if operand.producer is not None and not any(operand.producer is each for each in ops):
                ops.append(operand.producer)


def _unify_ops(kept: Operation, merged: Operation) -> None:
    given(len(kept.results) == len(merged.results))
    for a, b in zip(kept.results, merged.results, strict=True):
        a, b = a.resolved(), b.resolved()
        if a is not b:
            assert isinstance(a, Input) and isinstance(b, Input)
            given(a.type == b.type)
            a._absorb(b)
    for name, part in kept.signature.items():
        if part is Part.ATTRIBUTE:
            a, b = kept.fields[name], merged.fields[name]
            given(a is b if a is None or b is None else a == b)
        else:
            _unify_operands(kept.fields[name], merged.fields[name])


def _unify_operands(a: Any, b: Any) -> None:
    if a is None or b is None:
        given(a is b)
        return
    if isinstance(a, Block | Operands) and not isinstance(a, Mixed):
        raise Unsupported("asking whether two matched ops with regions or any number of operands are the same op")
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


def matchable(cls: type[Operation]) -> type[Matchable]:
    assert issubclass(cls, Matchable)
    return cls


def assume_valid(op: Operation) -> None:
    given(release_in(op.releases), f"the release has {op.name}")
    with verifying(Verifying.SOURCE):
        op.verify_fully()


def _doubled(position: Int, num_dims: Int) -> AffineExpr:
    """What a counterexample has for an unknown expression. `position` counts the dimensions and then the symbols."""
    is_dim = position < num_dims
    chosen = AffineExpr.of_dim(position) if is_dim else AffineExpr.of_dim(position - num_dims, AffineKind.SYMBOL)
    return chosen.combined("*", AffineExpr.of_constant(2))


class Fresh:
    """Makes the unknown parts of one op. Names are paths from the root, so each run makes the same ones.

    A hint says what the verifier will demand anyway, and saves the solver from deriving it. Hints are ignored
    when the verifier itself is under test.
    """

    def __init__(
        self, prefix: str = "", result_type: Type | None = None, hints: bool = True, after_root: bool = False
    ) -> None:
        self.prefix = prefix
        self.given_type = result_type
        self.hints = hints
        self._after_root = after_root

    def key(self, name: str) -> Key:
        return key_of(self.prefix + name)

    def type(
        self,
        name: str,
        element: Element | None = None,
        container: Int | Container | None = None,
        max_rank: int = INT64_MAX,
    ) -> Type:
        if not self.hints:
            element = container = None
        return Type.unknown(self.prefix + name, element, None if container is None else integer(container), max_rank)

    def low_rank_type(
        self, name: str, element: Element | None = None, container: Int | Container | None = None
    ) -> Type:
        """A type whose rank is within the bound, but stays symbolic."""
        ir_context().note_rank_bound()
        return self.type(name, element, container, ir_context().max_rank)

    def same_type(self, name: str, hint: Type) -> Type:
        return hint if self.hints else self.type(name)

    def value(self, name: str, type_: Type | None = None) -> Input:
        late = unknown_bool(Key("late", self.prefix + name), role=Role.ODDITY) if self._after_root else FALSE
        return Input(type_ or self.type(name), self.prefix + name, late)

    def prefer(self, name: str, usual: Bool) -> None:
        """Counterexamples meet `usual` if they can. No input is ruled out."""
        prefer(usual | unknown_bool(Key(Unknown.UNUSUAL, self.prefix + name), role=Role.UNUSUAL))

    def flag(self, name: str, *args: Int) -> Bool:
        return unknown_bool(self.key(name), *args)

    def number(self, name: str, *args: Int, low: int = INT64_MIN, high: int = INT64_MAX) -> Int64:
        return Int64(unknown_int(self.key(name), *args, role=Role.NUMBER, low=low, high=high))

    def option(self, name: str, count: int, *args: Int) -> Int:
        """One of `count` alternatives, without a fork."""
        return unknown_int(self.key(name), *args, role=Role.CHOICE, low=0, high=count - 1)

    def name_options(self, name: str, words: Sequence[str]) -> None:
        """For people who read formulas."""
        ir_context().options[self.key(name)] = words

    def choice(self, name: str, options: Sequence[T]) -> T:
        """Forks on each of `options`. Counterexamples are sought in their order."""
        given(len(options) > 0)
        self.name_options(name, [str(getattr(each, "name", each)) for each in options])
        return options[self.option(name, len(options)).concrete()]

    def length(self, name: str, high: int = INT64_MAX, hint: Int | None = None) -> Int:
        if hint is not None and self.hints:
            return hint
        return unknown_int(self.key(f"{name}.size"), role=Role.CHOICE, low=0, high=high)

    def numbers(self, name: str, size: Int | None = None) -> SmallVector[Int64]:
        """`size` is a hint, here and below."""
        return SmallVector.generated(self.length(name, hint=size), lambda index: self.number(name, index))

    def _entries(self, name: str, size: Int, make: Callable[[str], T]) -> SmallVector[T]:
        entries = SmallVector.generated(size, lambda index: make(f"{name}[{index.concrete()}]"))
        if size.term.high <= EXPANSION_LIMIT:
            # Once they are made, a symbolic index chooses among them without a fork.
            entries.slots()
        return entries

    def values(self, name: str, type_: Type, at_most: int = INT64_MAX, size: Int | None = None) -> SmallVector[Value]:
        return self._entries(name, self.length(name, at_most, size), lambda entry: self.value(entry, type_))

    def affine_map(self, name: str, num_dims: Int, count: int | None = None, symbols: int = 0) -> AffineMap:
        """Unless `count` says, it has at most as many results as the bound on rank."""
        limit, results = ir_context().max_rank, []
        size = self.length(name, limit) if count is None else integer(count)
        for index in map(integer, range(limit if count is None else count)):
            dim = self.option(f"{name}.dim", limit, index)
            kind = self.option(f"{name}.kind", len(AffineKind) if symbols else AffineKind.SYMBOL, index)
            results.append(AffineExpr(kind, dim, self.number(f"{name}.number", index).value))
        inputs = num_dims + symbols
        given(all_of((size > n).implies(each.is_constant | (each.dim < inputs)) for n, each in enumerate(results)))
        constants = [((size > n) & each.is_constant, each.number) for n, each in enumerate(results)]
        note_oddities(lambda: {Need.HUGE: any_of(is_there & is_huge(number) for is_there, number in constants)})
        if is_concrete():
            results = [each if each.is_known else _doubled(each.dim, num_dims) for each in results]
        given(all_of((size > n).implies(each.fits(num_dims, integer(symbols))) for n, each in enumerate(results)))
        return AffineMap(Int64(num_dims), SmallVector.prefix(size, results), self.prefix + name, symbols)

    def mixed_list(self, name: str, size: Int | None = None, usual: int | None = None) -> SmallVector[Mixed]:
        """Counterexamples have `usual` for each literal if they can."""

        def entry(name: str) -> Mixed:
            literal = self.number(f"{name}.literal", low=INT64_MIN + 1)
            if usual is not None:
                self.prefer(name, literal == usual)
            is_literal = ~self.flag(f"{name}.is_value")
            ir_context().literal_entries[is_literal.term] = self.key(f"{name}.literal"), self.key(name)
            note_oddities(lambda: {Need.HUGE: is_literal & is_huge(literal.value)})
            return Mixed(is_literal, literal, self.value(name, INDEX), self.prefix + name)

        return self._entries(name, self.length(name, hint=size), entry)
