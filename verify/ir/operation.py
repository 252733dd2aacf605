"""What an op definition is: its signature, verifier, meaning and printed form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from verify.base.context import ir_context
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import Detail, expect, require
from verify.base.int64 import is_static
from verify.base.releases import ALL_RELEASES, Releases
from verify.base.small_vector import SmallVector
from verify.ir.attributes import Attribute, not_constant
from verify.ir.stored import Stored
from verify.ir.types import Type
from verify.ir.values import Either, Mixed, Operands, Value
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import TRUE, Bool, BoolLike, all_of, boolean, context, unknown_bool

if TYPE_CHECKING:
    from verify.asm.printer import Printer
    from verify.ir.blocks import Block
    from verify.ir.reading import Reading
    from verify.semantics.execution import Execution
    from verify.semantics.tensors import Tensor
    from verify.symbolic.source import Fresh

T = TypeVar("T")


ROOT = "root"
"""The label of the matched op."""


class Part(Enum):
    OPERAND = "operand"
    ATTRIBUTE = "attribute"
    REGION = "region"


class Takes(Enum):
    """The types for which an op's meaning is written. In a file, an op on others is unsupported."""

    NUMBERS = "integers and basic floats, and vectors and tensors of them"
    ELEMENTS = "any element type, since it only moves or copies elements"
    VALUES = "memrefs too, since it only passes values on"

    def covers(self, type_: Type) -> Bool:
        return boolean(self is Takes.VALUES) | (
            ~type_.is_memref & (type_.element.has_arithmetic | (self is Takes.ELEMENTS))
        )


class Field(Generic[T]):
    """An operand, attribute or region in an op's signature. Lists are handed out as copies."""

    def __init__(self, part: Part) -> None:
        self.part = part

    def __set_name__(self, owner: type[Operation], name: str) -> None:
        self.name = name

    def __get__(self, op: Operation, owner: type[Operation]) -> T:
        held: Any = op.fields[self.name]
        copy: Any = SmallVector(held) if isinstance(held, SmallVector) else held
        return copy  # type: ignore[no-any-return]

    def __set__(self, op: Operation, value: T) -> None:
        raise RuleError(f"an op is not changed by assignment; return `op.updated({self.name}=...)`")


def operand() -> Field[Any]:
    return Field(Part.OPERAND)


def attribute() -> Field[Any]:
    return Field(Part.ATTRIBUTE)


def region() -> Field[Any]:
    return Field(Part.REGION)


class Operation(Symbolic):
    name: ClassVar[str]
    releases: ClassVar[Releases] = ALL_RELEASES
    takes: ClassVar[Takes] = Takes.NUMBERS
    needs_parent: ClassVar[bool] = False
    lists_hold_scalars: ClassVar[bool] = False
    """Its variadic operands are sizes, indices or elements, and never tensors."""
    init_names: ClassVar[tuple[str, ...]] = ()
    """The fields that hold the inits of a destination-style op."""
    stored: ClassVar[tuple[Stored, ...]] = ()
    """For patterns that name its attributes. Constants, overflow flags and fast-math flags need no entry."""
    is_only_read: ClassVar[bool] = False
    """It models ops in a file, and no rule can match or build it."""
    read_as: ClassVar[tuple[str, ...]] = ()
    """Further names that it is read under."""
    signature: ClassVar[dict[str, Part]] = {}
    """The fields, in the order of their declaration."""

    def __init_subclass__(cls) -> None:
        own = {name: field.part for name, field in vars(cls).items() if isinstance(field, Field)}
        inherited = (vars(base).get("signature", {}) for base in reversed(cls.__mro__[1:]))
        cls.signature = {name: part for signature in inherited for name, part in signature.items()} | own

    def __init__(self, result_types: Sequence[Type], **fields: Any) -> None:
        if fields.keys() != self.signature.keys():
            raise RuleError(f"{self.name} has the fields {', '.join(self.signature)}; got {', '.join(fields)}")
        self.fields: dict[str, Any] = {
            name: SmallVector(held) if isinstance(held, SmallVector | list | tuple) else held
            for name, held in fields.items()
        }
        for name, held in self.fields.items():
            if self.signature[name] is Part.OPERAND:
                require(held is not None, f"the {name} of a new {self.name} must not be null")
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
        self.origin: Operation | None = None
        """The op that this one is an update of."""
        self.user: Operation | None = None
        """The only user of the matched op, once the rule has found one. Its `exists` says whether it runs."""

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        """The most general instance. It may rule out only what `verify` would, or a bound that it records."""
        raise Unsupported(f"{cls.name} can be built, but not matched")

    @classmethod
    def build(cls, *args: Any, **options: Any) -> Self:
        """The op's C++ builder."""
        raise Unsupported(f"{cls.name} has no builder")

    @classmethod
    def read(cls, op: Reading) -> Self:
        """The op as a file has it. As it stands, each operand field takes one operand."""
        names = [name for name, part in cls.signature.items() if part is Part.OPERAND]
        if len(names) != len(op.operands):
            raise Unsupported(f"{op.name} with {len(op.operands)} operands")
        return cls(op.result_types, **dict(zip(names, op.operands, strict=True)), **cls.read_attributes(op))

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {}

    @property
    def reveals_nan_bits(self) -> bool:
        """Whether the sign or payload of a NaN among its operands can show in a result that is no NaN."""
        return False

    @property
    def has_effects(self) -> bool:
        """Whether its results depend on more than its operands and its choices."""
        return False

    @property
    def inexact_flags(self) -> frozenset[str]:
        """Those of its fast-math flags that allow an inexact result."""
        return frozenset()

    def verify(self) -> None:
        raise NotImplementedError

    def verify_fully(self) -> None:
        """With whatever its base class asks of it, even if `verify` does not."""
        self.verify()

    def execute(self, run: Execution) -> list[Tensor]:
        raise NotImplementedError

    def print(self, printer: Printer) -> str:
        """The text after the result names."""
        raise NotImplementedError

    def constant_result(self) -> Attribute:
        """A constant-like op overrides this."""
        return not_constant(self.results[0].type)

    def can_materialize(self, value: Attribute) -> Bool:
        return ~value.is_beyond_arith

    def materialize(self, value: Attribute, type_: Type) -> Operation:
        """The dialect's `materializeConstant`, for what this op folds to."""
        op: Operation = create("arith.constant", value)
        return op

    def expect(self, holds: BoolLike, claim: str, got: Detail = None) -> None:
        expect(holds, f"{self.name} {claim}", got)

    def expect_indices(self, *lists: SmallVector[Any]) -> None:
        typed = all_of(used.implies(value.type.is_index) for entries in lists for used, value in uses_in(entries))
        self.expect(typed, "needs sizes and positions of type index")
        entries = (pair for each in lists for pair in each.entries() if isinstance(pair[1], Mixed))
        plain = all_of((present & entry.is_literal).implies(is_static(entry.literal)) for present, entry in entries)
        self.expect(plain, "needs an operand for each entry that is marked as dynamic")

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
        if unknown_bool(f"result {result} has no uses"):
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

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        """Each operand, with the condition under which the op has it."""
        for held in self.parts(Part.OPERAND):
            yield from uses_in(held)

    def blocks(self) -> list[Block]:
        return self.parts(Part.REGION)

    def lowerings(self) -> list[Block]:
        """The IR that gives it its meaning, if any does."""
        return []

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        if isinstance(other, Value):
            return self.result == other
        if self is other or not isinstance(other, Operation) or not self.results or not other.results:
            return TRUE if self is other else ~TRUE
        return self.results[0] == other.results[0]

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)


def uses_in(held: Any, present: Bool = TRUE) -> Iterator[tuple[Bool, Value]]:
    if present.is_constant and not present:
        return
    if isinstance(held, SmallVector):
        for there, item in held.entries():
            yield from uses_in(item, present & there)
    elif isinstance(held, Mixed):
        if held.operand is not None:
            yield from uses_in(held.operand, present & ~held.is_literal)
    elif isinstance(held, Either):
        yield from uses_in(held.then, present & held.condition)
        yield from uses_in(held.otherwise, present & ~held.condition)
    elif isinstance(held, Operands):
        yield from ((present & used, value) for used, value in held.uses())
    elif isinstance(held, Value):
        yield present, held
    else:
        raise RuleError(f"an operand must be a value, not {type(held).__name__}")


def create(name: str, *args: Any, **options: Any) -> Any:
    """Builds an op at the insertion point. Like any builder, it does not verify."""
    state = ir_context()
    op = state.op_class(name).build(*args, **options)
    state.inserted.append(op)
    return op
