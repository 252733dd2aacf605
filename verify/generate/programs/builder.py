"""Builds one function, an op at a time.

Rewrites fire where things coincide. So a function draws its types from a small palette, and an op would rather take
the result of the one before, or a value that is already in use, than a new one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import TypeVar, cast

from attrs import Factory, define, frozen

from verify.generate.programs.literals import constant_text, element_text
from verify.generate.programs.plain_types import INDEX, MEMREF, SCALAR, TENSOR, VECTOR, PlainType, Size, is_of
from verify.ir.schema import OpSchema

T = TypeVar("T")

ELEMENTS = {
    "i32": 10,
    "i8": 6,
    "i1": 3,
    "i64": 4,
    "i16": 2,
    "index": 5,
    "i128": 1,
    "i4": 0.7,
    "i2": 0.3,
    "i7": 0.3,
    "f32": 10,
    "f16": 4,
    "f64": 2,
    "bf16": 2,
    "f8E4M3FN": 0.3,
    "f8E5M2": 0.3,
    "f8E8M0FNU": 0.3,
    "f4E2M1FN": 0.3,
    "f80": 0.1,
    "f128": 0.1,
    "complex<f32>": 0.5,
    "complex<f16>": 0.15,
    "complex<f64>": 0.1,
    "ui8": 0.1,
    "si8": 0.1,
}
"""With how often each is picked."""
NUMBERS = ("i", "float")
_SIZES = (1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8)
_RANKS = (0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4)
_MAX_DEPTH = 3
_NAME = re.compile(r"%v\d+")


class Misfit(Exception):
    """The op cannot be built here. It is dropped, and another is tried."""


@frozen
class Value:
    """An SSA value. It prints as its name."""

    name: str
    type: PlainType
    number: int | None = None
    """Of a scalar integer constant."""

    def __str__(self) -> str:
        return self.name


@define(eq=False)
class Block:
    """The ops of one block so far."""

    arguments: list[Value] = Factory(list)
    results: list[Value] = Factory(list)
    lines: list[str] = Factory(list)

    @property
    def text(self) -> str:
        return "{\n" + "".join(self.lines) + "}"

    @property
    def labelled_text(self) -> str:
        """For an op whose own syntax does not name the arguments."""
        return f"{{\n^bb0({declared(self.arguments)}):\n{self.text[2:]}"


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def types_of(values: Iterable[Value]) -> str:
    return listed(value.type for value in values)


def declared(values: Iterable[Value]) -> str:
    return listed(f"{value}: {value.type}" for value in values)


def typed(values: Sequence[Value]) -> str:
    """As a terminator has them: `%a, %b : i8, f32`."""
    return f"{listed(values)} : {types_of(values)}" if values else ""


@frozen
class Style:
    """What one function is like."""

    length: int
    """In ops, apart from those in bodies."""
    taste: float
    """A low one favours rare element types."""
    constants: float
    """How likely a new operand is a constant."""
    reuse: float
    """How likely an operand is a value that is already in use, where there is one."""


class Builder:
    """All its choices come from `rng`."""

    def __init__(
        self, rng: Random, schemas: Mapping[str, OpSchema], next_op: Callable[[Builder], None], style: Style
    ) -> None:
        """`next_op` builds one op of those that are hunted."""
        self._style = style
        self.rng, self.schemas, self._next_op = rng, schemas, next_op
        self.ops: list[str] = []
        """The names of those that were asked for, in order."""
        self._body = Block()
        self._blocks, self._constants = [self._body], Block()
        self._used: set[str] = set()
        self._notes: dict[type, object] = {}
        self._last_taken: Value | None = None
        self._count = 0
        self._elements: list[str] = []
        self._sizes = rng.choices(_SIZES, k=3)
        self._dynamic = rng.choice((0, 0, 0, 0.3, 0.6))
        self._zero, self._scalable = rng.choice((0,) * 19 + (0.3,)), rng.choice((0,) * 11 + (0.5,))
        self._poison = rng.choice((0,) * 15 + (0.2,))

    def notes(self, kind: type[T]) -> T:
        """What some recipes remember of this function, since no type tells it."""
        return cast(T, self._notes.setdefault(kind, kind()))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, options: Iterable[T]) -> T:
        if not (own := list(options)):
            raise Misfit
        return self.rng.choice(own)

    def permutation(self, count: int) -> list[int]:
        return self.rng.sample(range(count), count)

    def element(self, sorts: Sequence[str] = NUMBERS, where: Callable[[str], bool] = lambda _: True) -> str:
        """Mostly one that the function already has. A sort is as `is_of` takes it."""
        known = [each for each in self._elements if is_of(each, sorts) and where(each)]
        if known and self.chance(0.75):
            return self.pick(known)
        named = {sort: 1.0 for sort in sorts if sort[-1].isdigit() or sort[-1] == ">"}
        options = {
            each: odds**self._style.taste
            for each, odds in (named | ELEMENTS).items()
            if is_of(each, sorts) and where(each)
        }
        if not options:
            raise Misfit
        self._elements += self.rng.choices(list(options), list(options.values()))
        return self._elements[-1]

    def static_size(self) -> int:
        """At least 1, and mostly one that the function already has."""
        return self.pick(self._sizes if self.chance(0.8) else _SIZES)

    def size(self) -> Size:
        """In some functions it may be `?` or 0."""
        return None if self.chance(self._dynamic) else 0 if self.chance(self._zero) else self.static_size()

    def new_type(
        self, container: str, sorts: Sequence[str] = NUMBERS, ranks: Sequence[int] = range(5), static: bool = False
    ) -> PlainType:
        """A `static` one has no size of `?` or 0, no scalable axis and no layout."""
        if container == SCALAR:
            return PlainType(self.element(sorts))
        rank = self.pick([each for each in _RANKS if each in ranks] or ranks)
        shape = tuple(self.static_size() if static or container == VECTOR else self.size() for _ in range(rank))
        may_scale = container == VECTOR and not static
        scalable = frozenset(axis for axis in range(rank) if may_scale and self.chance(self._scalable))
        if container == MEMREF and not static and self.chance(0.2):
            strides, stride = list[Size](), self.pick((1, 1, 1, 2, None))
            for size in reversed(shape):
                strides.insert(0, stride)
                stride = (stride and size and stride * size + self.pick((0, 0, 0, 2))) or None
            return PlainType(self.element(sorts), MEMREF, shape, strides=(*strides,), offset=self.pick((0, 3, None)))
        return PlainType(self.element(sorts), container, shape, scalable)

    def _new(self, type_: PlainType, number: int | None = None) -> Value:
        self._count += 1
        return Value(f"%v{self._count}", type_, number)

    @property
    def visible(self) -> list[Value]:
        """The oldest first."""
        return [each for block in (self._constants, *self._blocks) for each in (*block.arguments, *block.results)]

    def _taken(self, value: Value) -> Value:
        self._used.add(value.name)
        self._last_taken = value
        return value

    def existing(self, where: Callable[[PlainType], bool], eagerness: float = 0.9) -> Value | None:
        """Most often the newest result or block argument that nothing uses yet. None where a new value is due."""
        fitting = [each for each in self.visible if where(each.type)]
        unused = [each for each in fitting if each.name not in self._used]
        if unused and self.chance(eagerness):
            return self._taken(unused[-1] if self.chance(0.7) else self.pick(unused))
        # Equal operands are a boundary, but one that hides every other rewrite of the op.
        others = [each for each in fitting if each is not self._last_taken or self.chance(0.25)]
        return self._taken(self.pick(others)) if others and self.chance(self._style.reuse) else None

    def operand(
        self, container: str, sorts: Sequence[str] = NUMBERS, ranks: Sequence[int] = range(5), static: bool = False
    ) -> Value:
        """The operand that decides an op's other types. It is where chains form, so ask for it first."""

        def fits(type_: PlainType) -> bool:
            is_plain = all(type_.shape) and not type_.scalable and type_.strides is None
            has_rank = container == SCALAR or type_.rank in ranks
            return type_.container == container and is_of(type_.element, sorts) and has_rank and is_plain >= static

        return self.existing(fits) or self.fresh(self.new_type(container, sorts, ranks, static))

    def value(self, type_: PlainType) -> Value:
        """Any value of that type."""
        return self.existing(type_.__eq__, 0.7) or self.fresh(type_)

    def fresh(self, type_: PlainType) -> Value:
        """An argument of the function, a constant, or poison."""
        if type_.container != MEMREF and self.chance(self._poison):
            return self._hoisted(f"ub.poison : {type_}", type_)
        # An op of constants alone tests one fold, and hides every other in its chain.
        odds = self._style.constants * (1 if self._body.arguments else 0.3)
        if type_.container != MEMREF and type_.is_static and self.chance(odds):
            return self.constant(type_)
        return self.argument(type_)

    def argument(self, type_: PlainType) -> Value:
        self._body.arguments.append(self._new(type_))
        return self._taken(self._body.arguments[-1])

    def _hoisted(self, text: str, type_: PlainType, number: int | None = None) -> Value:
        """At the start of the function, where it breaks up no loop nest."""
        self._constants.results.append(value := self._new(type_, number))
        self._constants.lines.append(f"{value} = {text}\n")
        return self._taken(value)

    def constant(self, type_: PlainType, element: int | str | None = None) -> Value:
        """A boundary value of a static type, or else `element`, as a scalar or a splat."""
        if element is None and type_.container == SCALAR:
            element = element_text(self.rng, type_.element)
        text = None if element is None else str(element)
        if type_.container == SCALAR and type_.family == "complex":
            part = type_.element[8:-1]
            parts = listed(f"{each} : {part}" for each in str(text)[1:-1].split(", "))
            return self._hoisted(f"complex.constant [{parts}] : {type_}", type_)
        attribute = constant_text(self.rng, type_, text)
        if type_.container == TENSOR and "tosa.const" in self.schemas and self.ops[-1].startswith("tosa."):
            name = next(iter(self.schemas["tosa.const"].attributes))
            return self._hoisted(f'"tosa.const"() <{{{name} = {attribute}}}> : () -> {type_}', type_)
        if type_.family in ("si", "ui"):
            return self.argument(type_)
        number = int(text) if text and type_.container == SCALAR and text.lstrip("-").isdigit() else None
        same = [each for each in self._constants.results if (each.type, each.number) == (type_, number)]
        return same[0] if same and number is not None else self._hoisted(f"arith.constant {attribute}", type_, number)

    def index(self, number: int) -> Value:
        return self.constant(INDEX, number)

    def run_time_index(self) -> Value:
        """No constant: a counter, a result or an argument."""
        found = self.existing(INDEX.__eq__)
        return found if found and found.number is None else self.argument(INDEX)

    def position(self, size: Size) -> Value:
        """An index that lies within `size`, or may do so."""
        return self.run_time_index() if self.chance(0.4) else self.index(self.pick((0, self.rng.randrange(size or 3))))

    def size_value(self, size: Size) -> Value:
        """For an operand that gives a size. Where the type says `?` it is often a constant all the same."""
        if size is None and self.chance(0.6):
            return self.run_time_index()
        return self.index(self.static_size() if size is None else size)

    def emit(self, text: str, *types: PlainType) -> list[Value]:
        """Appends an op, given from its name on, with results of these types."""
        block, results = self._blocks[-1], [self._new(type_) for type_ in types]
        block.lines.append(f"{listed(results)}{' = ' * bool(results)}{text}\n")
        block.results += results
        return results

    def one(self, text: str, type_: PlainType) -> Value:
        """An op whose one result the caller uses."""
        return self._taken(self.emit(text, type_)[0])

    @property
    def depth(self) -> int:
        """How many regions are open."""
        return len(self._blocks) - 1

    @contextmanager
    def block(self, *types: PlainType) -> Iterator[Block]:
        """Until it ends, ops go into a new block with arguments of these types."""
        if self.depth >= _MAX_DEPTH:
            raise Misfit
        self._blocks.append(Block([self._new(type_) for type_ in types]))
        try:
            yield self._blocks[-1]
        finally:
            self._blocks.pop()

    def add_op(self) -> None:
        """One more of the ops that are hunted."""
        self._next_op(self)

    def attempt(self, name: str, recipe: Callable[[Builder, str], object], must_chain: bool) -> bool:
        """Runs a recipe. If the op does not fit, it leaves nothing behind.

        With `must_chain`, it fits only if it shares a value with what is already in its block.
        """
        grown = [
            own for block in (self._constants, *self._blocks) for own in (block.arguments, block.results, block.lines)
        ]
        lengths, count, used = list(map(len, grown)), len(self.ops), set(self._used)
        block = self._blocks[-1]
        earlier, start = (
            set(_NAME.findall("".join(block.lines))) - {each.name for each in self._constants.results},
            len(block.lines),
        )
        self.ops.append(name)
        try:
            recipe(self, name)
            if must_chain and earlier and earlier.isdisjoint(_NAME.findall("".join(block.lines[start:]))):
                raise Misfit
        except Misfit:
            for own, length in zip(grown, lengths, strict=True):
                del own[length:]
            del self.ops[count:]
            self._used = used
            return False
        return True

    def combined(self, first: Value, second: Value) -> Value:
        """Plain arithmetic on two values of one type, for the body of a loop."""
        choices = {"float": ("addf", "addf", "mulf", "subf", "maximumf"), "complex": ("add", "mul")}
        if first.type.container == MEMREF or first.type.family in ("si", "ui"):
            return self._taken(second)
        name = self.pick(choices.get(first.type.family, ("addi", "addi", "addi", "muli", "subi", "xori", "maxsi")))
        dialect = "complex" if first.type.family == "complex" else "arith"
        return self.one(f"{dialect}.{name} {self._taken(first)}, {self._taken(second)} : {first.type}", first.type)

    def function(self) -> str:
        """It returns each result that nothing uses, so that no op is dead, and now and then one more."""
        returned = [each for each in self._body.results if each.name not in self._used or self.chance(0.05)]
        head = f"func.func @f({declared(self._body.arguments)}) -> ({types_of(returned)})"
        return f"{head} {{\n{''.join([*self._constants.lines, *self._body.lines])}return {typed(returned)}\n}}\n"
