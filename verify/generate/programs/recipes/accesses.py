"""Buffers and places in them, chosen to suit the loops around an access."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import Factory, define, frozen

from verify.generate.programs.builder import Builder, Value, listed
from verify.generate.programs.plain_types import INDEX, MEMREF, PlainType, Size, is_of

DATA = ("i", "index", "float")
_STRETCHES = ((1, 0),) * 8 + ((1, 1), (1, 1), (1, -1), (1, 2), (2, 0), (2, 1))
_MAX_SIZE = 12


@frozen
class Subscript:
    """`value * scale + shift`. With no value it is a constant."""

    value: Value | None
    scale: int = 1
    shift: int = 0


@define
class Notes:
    """What the types of a function do not tell. It may name values that are no longer visible."""

    spans: dict[Value, tuple[int, int]] = Factory(dict)
    """The least and greatest value of each counter. For run-time bounds it is a guess."""
    dims: set[Value] = Factory(set)
    symbols: set[Value] = Factory(set)
    places: list[tuple[tuple[Size, ...], list[Subscript]]] = Factory(list)
    """Of earlier accesses, each with the room that its buffer had."""
    ranges: list[tuple[Value, Value, Value]] = Factory(list)
    affine_ranges: list[AffineRange] = Factory(list)
    bases: list[list[int | Value]] = Factory(list)


@frozen
class AffineRange:
    """The bounds of an `affine.for`, as text."""

    text: str
    operands: tuple[Value, ...]
    span: tuple[int, int]


def notes(b: Builder) -> Notes:
    """Ask before a region opens, since that is when the values of the top level are known to be symbols."""
    own = b.notes(Notes)
    own.symbols.update(each for each in b.visible if each.type == INDEX and (not b.depth or each.number is not None))
    return own


def counters(b: Builder) -> list[Value]:
    """Of the loops around, the outermost first."""
    spans = notes(b).spans
    return [each for each in b.visible if each in spans and each.type == INDEX]


def symbol(b: Builder) -> Value:
    """A value that affine ops take as a symbol."""
    own = notes(b)
    if b.chance(0.15):
        return b.index(b.pick((0, 1, 2, b.static_size())))
    if not b.depth:
        return b.run_time_index()
    known = [each for each in b.visible if each in own.symbols and each.number is None]
    own.symbols.add(value := b.pick(known) if known and b.chance(0.7) else b.argument(INDEX))
    return value


def dim(b: Builder) -> Value:
    """A value that affine ops take as a dimension."""
    dims = notes(b).dims
    known = [each for each in b.visible if each in dims]
    return b.pick([*known, known[-1]]) if known and b.depth and b.chance(0.85) else symbol(b)


def buffer(b: Builder, sorts: Sequence[str] = DATA, where: Callable[[PlainType], bool] = lambda _: True) -> Value:
    """Mostly one that is in use. A new one has room for the counters around, and need not satisfy `where`."""

    def fits(type_: PlainType) -> bool:
        return type_.container == MEMREF and is_of(type_.element, sorts) and 0 not in type_.shape and where(type_)

    if found := b.existing(fits) or b.existing(fits):
        return found
    if (around := counters(b)) and b.chance(0.85):
        ends = [notes(b).spans[each][1] + 1 for each in around[-b.pick((1, 2, 2)) :]]
        shape = [min(max(1, b.pick((end, end, end + 1, end + 2, 2 * end))), _MAX_SIZE) for end in ends]
        return b.argument(PlainType(b.element(sorts), MEMREF, tuple(None if b.chance(0.1) else n for n in shape)))
    return b.argument(b.new_type(MEMREF, sorts, range(4)))


def _subscript(b: Builder, size: Size, preferred: Value | None, around: list[Value], affine: bool) -> Subscript:
    if around and b.chance(0.85):
        counter = preferred if preferred and b.chance(0.75) else b.pick(around)
        span = notes(b).spans[counter]
        options = [
            Subscript(counter, scale, shift)
            for scale, shift in (*_STRETCHES, (-1, span[1]), (1, -span[0]))
            if all(0 <= scale * end + shift < (size or _MAX_SIZE) for end in span)
        ]
        if options:
            return b.pick(options)
    if b.chance(0.3):
        value = dim(b) if affine else b.run_time_index()
        if value not in around:
            return Subscript(value, *(b.pick(_STRETCHES) if affine and size != 1 else (1, 0)))
    return Subscript(None, shift=b.pick((0, b.rng.randrange(size or 3))))


def place(b: Builder, room: tuple[Size, ...], affine: bool) -> list[Subscript]:
    """Within `room` where that is known, and often the place of an earlier access."""
    own, visible = notes(b), b.visible

    def is_usable(value: Value | None) -> bool:
        return value is None or (value in visible and (not affine or value in own.dims or value in own.symbols))

    around = [each for each in counters(b) if is_usable(each)]
    earlier = [old for shape, old in own.places if shape == room and all(is_usable(each.value) for each in old)]
    if earlier and b.chance(0.3 if around else 0.55):
        return b.pick(earlier)
    in_order = [*[None] * len(room), *around][len(around) :]
    new = [_subscript(b, size, counter, around, affine) for size, counter in zip(room, in_order, strict=True)]
    own.places.append((room, new))
    return new


def _affine_text(b: Builder, subscript: Subscript) -> str:
    if (value := subscript.value) is None:
        return str(subscript.shift)
    text = f"symbol({value})" if value in notes(b).symbols and b.chance(0.6) else str(value)
    text += f" * {subscript.scale}" * (subscript.scale != 1)
    return text + f" + {subscript.shift}" * bool(subscript.shift)


def _computed(b: Builder, subscript: Subscript) -> Value:
    if (value := subscript.value) is None:
        return b.index(subscript.shift)
    if subscript.scale != 1:
        value = b.one(f"arith.muli {value}, {b.index(subscript.scale)} : index", INDEX)
    return b.one(f"arith.addi {value}, {b.index(subscript.shift)} : index", INDEX) if subscript.shift else value


def indices(b: Builder, memref: Value) -> list[Value]:
    return [_computed(b, each) for each in place(b, memref.type.shape, affine=False)]


def subscripted(b: Builder, memref: Value, affine: bool = False, room: tuple[Size, ...] | None = None) -> str:
    """As in `%m[%i, %j]`. `room` is for an access that must start earlier, since it takes several elements."""
    subscripts = place(b, memref.type.shape if room is None else room, affine)
    return f"{memref}[{listed(_affine_text(b, each) if affine else _computed(b, each) for each in subscripts)}]"


def load_from(b: Builder, memref: Value, affine: bool = False) -> Value:
    name = "affine.load" if affine else "memref.load"
    return b.one(f"{name} {subscripted(b, memref, affine)} : {memref.type}", memref.type.scalar)


def store_to(b: Builder, memref: Value, value: Value, affine: bool = False) -> None:
    name = "affine.store" if affine else "memref.store"
    b.emit(f"{name} {value}, {subscripted(b, memref, affine)} : {memref.type}")
