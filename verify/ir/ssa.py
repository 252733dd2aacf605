"""Values, ops and blocks. Each refers to the others, so they share a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from enum import Enum
from typing import Any, ClassVar, Self, TypeVar

from attrs import define, field

from verify.base.context import Context, ir_context
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import Detail, expect, require
from verify.base.int64 import Int64Like
from verify.base.releases import ALL_RELEASES, Releases
from verify.base.small_vector import SmallVector
from verify.base.unknowns import Unknown
from verify.ir.attributes import Attribute, Form, not_constant
from verify.ir.types import Type
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import FALSE, TRUE, Bool, BoolLike, any_of, boolean, context, ite, unknown_bool

T = TypeVar("T")

ROOT = "root"
"""The label of the matched op."""


class Value(Symbolic):
    """An SSA value: as it stands, a block argument or a result. `==` is SSA identity."""

    def __init__(self, type_: Type, name: str) -> None:
        self._type = type_
        self.name = name
        self.producer: Operation | None = None
        """The defining op, as far as it is known."""
        self.replacement: Value | None = None
        """What an earlier rewrite has put in its place."""

    @property
    def type(self) -> Type:
        return self._type

    def resolved(self) -> Value:
        """The one object that stands for this SSA value."""
        return self if self.replacement is None else self.replacement.resolved()

    @property
    def attribute(self) -> Attribute:
        """What the value is known to be, without forking on whether it is a constant."""
        producer = self.resolved().producer
        return producer.constant_result() if producer else not_constant(self.type)

    @property
    def constant(self) -> Attribute | None:
        """What a fold's adaptor gives: the attribute, or null if the value is not a constant."""
        attribute = self.attribute
        return None if attribute.has_form(Form.NONE) else attribute

    @property
    def is_constant(self) -> Bool:
        """Whether `constant` is not null, without forking."""
        return ~self.attribute.has_form(Form.NONE)

    @property
    def has_one_use(self) -> Bool:
        """`hasOneUse()` of an operand of a matched op."""
        raise Unsupported("asking for the uses of a value that is no operand of a matched op")

    def dominates(self, op: Operation) -> Bool:
        """`properlyDominates`, for an operand of a matched op and the root."""
        raise Unsupported("asking where a value is defined that is no operand of a matched op")

    def defining_op(self, name: str) -> Operation | None:
        """`getDefiningOp<name>()`."""
        producer = self.resolved().producer
        return producer if type(producer) is workspace().op_class(name) else None

    def is_defined_by(self, name: str) -> Bool:
        return boolean(self.defining_op(name) is not None)

    def has_defining_op(self) -> bool:
        """`getDefiningOp() != nullptr`, of a resolved value."""
        return self.producer is not None

    def note_interface_query(self) -> None:
        """A rule has asked for any op of some kind that defines it."""

    def is_same(self, other: Value) -> bool:
        """Both are resolved."""
        return self is other

    def coincides(self, other: Value) -> Bool:
        """`==`, without a fork where that can be avoided."""
        return other.coincides(self) if isinstance(other, Either) else self == other

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        if other is None:
            return FALSE
        if not isinstance(other := as_result(other), Value):
            raise TypeError(f"a value is compared with {type(other).__name__}")
        return boolean(self.resolved().is_same(other.resolved()))

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def merge(self, condition: Bool, other: Value | Operation) -> Value:
        return Either(condition, self, as_result(other))


class Either(Value):
    """One of two values. Its type and contents are merged; anything else forks."""

    def __init__(self, condition: Bool, then: Value, otherwise: Value) -> None:
        super().__init__(ite(condition, then.type, otherwise.type), then.name)
        self.condition, self.then, self.otherwise = condition, then, otherwise

    def resolved(self) -> Value:
        return (self.then if self.condition else self.otherwise).resolved()

    @property
    def attribute(self) -> Attribute:
        return ite(self.condition, self.then.attribute, self.otherwise.attribute)

    def defining_op(self, name: str) -> Operation | None:
        return self.resolved().defining_op(name)

    def is_defined_by(self, name: str) -> Bool:
        return ite(self.condition, self.then.is_defined_by(name), self.otherwise.is_defined_by(name))

    def coincides(self, other: Value) -> Bool:
        return ite(self.condition, self.then.coincides(other), self.otherwise.coincides(other))

    @property
    def has_one_use(self) -> Bool:
        return self.resolved().has_one_use

    def dominates(self, op: Operation) -> Bool:
        return ite(self.condition, self.then.dominates(op), self.otherwise.dominates(op))


class Operands:
    """A field of an op that uses values, and is neither one nor a plain list of them."""

    __slots__ = ()

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        """Each value, with the condition under which it is used."""
        raise NotImplementedError

    def remapped(self, mapping: Mapping[int, Value]) -> Operands:
        return self


class Part(Enum):
    """What a field of an op holds."""

    OPERAND = "operand"
    ATTRIBUTE = "attribute"
    REGION = "region"


class Member:
    """Gives a field of an op as a Python attribute. Lists are handed out as copies."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, op: Operation | None, owner: type[Operation]) -> Any:
        held = self if op is None else op.fields[self.name]
        return SmallVector(held) if isinstance(held, SmallVector) else held

    def __set__(self, op: Operation, value: object) -> None:
        raise RuleError(f"an op is not changed by assignment; return `op.updated({self.name}=...)`")


_OF_A_VALUE = ("attribute", "constant", "is_constant", "has_one_use", "defining_op", "dominates")


class Operation(Symbolic):
    """One op: its fields and its results. What it means and how it is checked belong to subclasses."""

    name: ClassVar[str]
    releases: ClassVar[Releases] = ALL_RELEASES
    signature: ClassVar[Mapping[str, Part]] = {}
    """Its fields, in the order of ODS."""
    is_constant_like: ClassVar[bool] = False
    needs_parent: ClassVar[bool] = False
    wrapper_name: ClassVar[str | None] = None
    """An op that may hold this one in its region, and then changes what it means, as `vector.mask` does."""
    lists_hold_scalars: ClassVar[bool] = False
    """Its variadic operands are sizes or indices, and never tensors."""
    destination_names: ClassVar[tuple[str, ...]] = ()
    """For a destination-style op whose results do not simply follow from its inits, in the place of `init_names`."""
    init_names: ClassVar[tuple[str, ...]] = ()
    """The fields that hold the inits of a destination-style op."""

    is_special_case: ClassVar[bool] = False
    """Another op can do all that it does, and stands for it in a rule that takes any destination-style op."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in vars(cls).get("signature", ()):
            setattr(cls, name, Member(name))

    def __init__(self, result_types: Sequence[Type], **fields: Any) -> None:
        if fields.keys() != self.signature.keys():
            raise RuleError(f"{self.name} has the fields {', '.join(self.signature)}; got {', '.join(fields)}")
        self.fields: dict[str, Any] = {
            name: SmallVector(held) if isinstance(held, SmallVector | list | tuple) else held
            for name, held in fields.items()
        }
        self.label = f"{self.name}#{ir_context().next_serial(self.name)}"
        self.results: tuple[Value, ...] = tuple(
            Value(type_, f"{self.label}.{i}") for i, type_ in enumerate(result_types)
        )
        for result in self.results:
            result.producer = self
        self.exists: Bool = context()
        """The condition under which the op was built."""
        self.unused: set[int] = set()
        """The results that are known to have no uses. Anything may replace them."""
        self.has_several_uses = False
        """A rule has found that its result does not have just one."""
        self.origin: Operation | None = None
        """The op that this one is an update of."""
        self.user: Operation | None = None
        """The only user of the matched op, once the rule has found one. Its `exists` says whether it runs."""
        self.is_wrapped: bool | None = None
        """Whether `user` is a wrapper that holds it, once the rule has asked that."""

    def __getattr__(self, name: str) -> Any:
        """As in C++, an op with one result stands for it."""
        if name in _OF_A_VALUE:
            return getattr(self.result, name)
        if hasattr(type(self), name):
            # A property has failed on some other name, and Python has dropped that error.
            return object.__getattribute__(self, name)
        raise AttributeError(f"{self.name} has no {name}", name=name, obj=self)

    @classmethod
    def build(cls, *args: Any, **options: Any) -> Self:
        """The op's C++ builder."""
        raise NotImplementedError

    def verify_fully(self) -> None:
        """States all that MLIR's verifier asks of the op."""
        raise NotImplementedError

    def constant_result(self) -> Attribute:
        """A constant-like op overrides this."""
        return not_constant(self.results[0].type)

    def can_materialize(self, value: Attribute) -> Bool:
        return ~value.is_beyond_arith

    def materialize(self, value: Attribute, type_: Type) -> Operation:
        """The dialect's `materializeConstant`, for what this op folds to."""
        raise NotImplementedError

    def expect(self, holds: BoolLike, claim: str, got: Detail = None) -> None:
        expect(holds, f"{self.name} {claim}", got)

    @property
    def result(self) -> Value:
        if len(self.results) != 1:
            raise RuleError(f"this {self.name} has {len(self.results)} results; use `results`")
        return self.results[0]

    @property
    def type(self) -> Type:
        return self.result.type

    def has_no_uses(self, result: int) -> Bool:
        """`use_empty()` of a result of the matched op."""
        if self.label != ROOT:
            raise Unsupported("asking for the uses of any op but the matched one")
        if unknown_bool(Key(Unknown.WIRING, f"result {result}", "has no uses")):
            self.unused.add(result)
        return boolean(result in self.unused)

    def tied_init(self, result: Value) -> Value:
        """`getTiedOpOperand`: the init of a destination-style op that `result` goes with."""
        inits = (value for name in self.init_names for used, value in uses_in(self.fields[name]) if used)
        own = (init for init, each in zip(inits, self.results, strict=False) if each.resolved() is result.resolved())
        init = next(own, None)
        require(init is not None, "getTiedOpOperand needs a result of a destination-style op")
        assert init is not None
        return init

    def used(self, per_result: Sequence[T]) -> list[T]:
        return [item for number, item in enumerate(per_result) if number not in self.unused]

    def updated(self, *, result_types: Sequence[Type] | None = None, **changes: Any) -> Self:
        """This op with some fields changed. Returning it is a change in place."""
        types = [result.type for result in self.results] if result_types is None else result_types
        copy = type(self)(types, **(self.fields | changes))
        copy.origin = self.origin or self
        return copy

    def parts(self, part: Part) -> list[Any]:
        return [self.fields[name] for name, own in self.signature.items() if own is part]

    def operand_uses(self) -> Iterator[tuple[Bool, Value]]:
        """Each operand, with the condition under which the op has it."""
        for held in self.parts(Part.OPERAND):
            yield from uses_in(held)

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        """The same, and then each value that its regions take from outside."""
        yield from self.operand_uses()
        for block in self.blocks():
            yield from block.captures()

    def blocks(self) -> list[Block]:
        regions = (held if isinstance(held, SmallVector) else [held] for held in self.parts(Part.REGION))
        return [block for blocks in regions for block in blocks if block is not None]

    def lowerings(self) -> list[Block]:
        """The IR that gives it its meaning and is not written in it, if any does."""
        return []

    def implied_block(self) -> Block:
        """What its builder puts in its region."""
        raise Unsupported(f"the region that the builder of {self.name} fills in has no model")

    def merge(self, condition: Bool, other: Operation | Value) -> Value:
        return self.result.merge(condition, other)

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        if isinstance(other, Value):
            return self.result == other
        if self is other or not isinstance(other, Operation) or not self.results or not other.results:
            return TRUE if self is other else ~TRUE
        return self.results[0] == other.results[0]

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)


def as_result(given: Any) -> Any:
    """An op in the place of a value is taken as its result."""
    return given.result if isinstance(given, Operation) else given


def uses_in(held: Any, present: Bool = TRUE) -> Iterator[tuple[Bool, Value]]:
    if held is None or not present.is_possible:
        return
    if isinstance(held, SmallVector):
        for there, item in held.entries():
            yield from uses_in(item, present & there)
    elif isinstance(held, Either):
        yield from uses_in(held.then, present & held.condition)
        yield from uses_in(held.otherwise, present & ~held.condition)
    elif isinstance(held, Value):
        yield present, held
    elif isinstance(held, Operands):
        yield from ((both, value) for used, value in held.uses() if (both := present & used).is_possible)
    else:
        raise RuleError(f"an operand must be a value, not {type(held).__name__}")


def remapped(held: Any, mapping: Mapping[int, Value]) -> Any:
    """`held`, with other values for those whose `id` is in `mapping`."""
    if isinstance(held, SmallVector):
        return SmallVector.prefix(held.length, [remapped(item, mapping) for item in held.slots()])
    if isinstance(held, Operands):
        return held.remapped(mapping)
    if isinstance(held, Block):
        return held.clone(mapping)
    if isinstance(held, Either) and id(held) not in mapping:
        return Either(held.condition, remapped(held.then, mapping), remapped(held.otherwise, mapping))
    return mapping.get(id(held), held)


class Block(Symbolic):
    """The single block of a region. An unknown one holds an op that stands for any code.

    A block of the source is read-only. A builder that is given one copies it.
    """

    def __init__(self, arguments: Iterable[Value], ops: Sequence[Operation], yielded: Sequence[Value]) -> None:
        self._arguments = SmallVector[Value](arguments)
        self.ops = list(ops)
        self.yielded = list(yielded)
        self._editable = False

    @property
    def arguments(self) -> SmallVector[Value]:
        return SmallVector(self._arguments)

    def clone(self, mapping: Mapping[int, Value] | None = None) -> Block:
        """An argument that `mapping` names gets no copy, so that the ops can be inlined."""
        own = {id(old): Value(old.type, old.name) for old in self._arguments.slots()} | dict(mapping or {})
        ops = []
        for op in self.ops:
            copy = op.updated(**self._remapped_fields(op, own))
            copy.exists &= op.exists
            own |= {id(old): new for old, new in zip(op.results, copy.results, strict=True)}
            ops.append(copy)
        block = Block(remapped(self._arguments, own), ops, [remapped(value, own) for value in self.yielded])
        block._editable = True
        return block

    @staticmethod
    def _remapped_fields(op: Operation, mapping: Mapping[int, Value]) -> dict[str, Any]:
        return {
            name: remapped(op.fields[name], mapping)
            for name, part in op.signature.items()
            if part is not Part.ATTRIBUTE
        }

    def _edit(self) -> None:
        if not self._editable:
            raise RuleError("the matched op's region is read-only; change the copy in the new op")
        if ir_context().callbacks:
            raise Unsupported("a region is edited inside `when` or a list method")

    def editable_ops(self) -> list[Operation]:
        if not self._editable:
            raise Unsupported("changing the region of a matched op has no model")
        return self.ops

    def replace_all_uses(self, old: Value, new: Value) -> None:
        """`old.replaceAllUsesWith(new)` within this block."""
        self._edit()
        old = old.resolved()
        for op in self.ops:
            op.fields |= self._remapped_fields(op, {id(old): new})
        self.yielded = [remapped(value, {id(old): new}) for value in self.yielded]

    def erase_argument(self, index: Int64Like) -> None:
        self._edit()
        argument = self.arguments[int(index)]
        used = any_of(present for present, value in self.uses() if value is argument)
        require(~used, "eraseArgument needs an argument without uses")
        self._arguments = SmallVector(each for each in self._arguments if each is not argument)

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        for op in self.ops:
            yield from ((both, value) for present, value in op.uses() if (both := op.exists & present).is_possible)
        for value in self.yielded:
            yield from uses_in(value)

    def captures(self) -> Iterator[tuple[Bool, Value]]:
        """The uses of values that are defined outside it."""
        own = {id(value) for value in (*self._arguments.slots(), *(each for op in self.ops for each in op.results))}
        return (use for use in self.uses() if id(use[1]) not in own)

    @contextmanager
    def inserting_at_start(self) -> Iterator[None]:
        self._edit()
        state = workspace()
        outer, state.inserted = state.inserted, []
        try:
            yield
        finally:
            self.ops[:0], state.inserted = state.inserted, outer


@define(kw_only=True)
class Workspace(Context):
    """The context of a run, with the ops that it knows and those that it is working on."""

    registry: Mapping[str, type[Operation]]
    root: Operation | None = None
    used_once: list[Value] = field(factory=list)
    """The values of which `has_one_use` was true."""
    inserted: list[Operation] = field(factory=list)
    """The ops at the insertion point, in order."""

    def op_class(self, name: str) -> type[Operation]:
        if name in self.registry:
            return self.registry[name]
        if not isinstance(name, str):
            raise RuleError(f"an op is named by a string, not by a {type(name).__name__}")
        if close := get_close_matches(name, self.registry, cutoff=0.9):
            names = " or ".join(f'"{each}"' for each in sorted(close))
            raise RuleError(f'unknown op "{name}"; did you mean {names}?')
        raise without_meaning(name)


def without_meaning(name: str) -> Unsupported:
    return Unsupported(f"{name} has no meaning; a `CustomOp` can give it one (see docs/tasks/check-a-dialect.md)")


def workspace() -> Workspace:
    state = ir_context()
    assert isinstance(state, Workspace)
    return state
