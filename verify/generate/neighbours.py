"""Inputs that differ from a given one in one respect.

A path shows only the conditions that the rule has. These inputs find the ones that the compiler has and it lacks.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve, field, frozen

from verify.base.unknowns import Unknown
from verify.ir.attributes import Form
from verify.ir.elements import Family
from verify.ir.types import Container
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Key, Role, Symbol, favourites

_MAX_OPTIONS = 16
_TENSOR, _VECTOR = Container.RANKED_TENSOR, Container.VECTOR
_ROW: dict[str, int] = {"container": _TENSOR, "rank": 1, "size": 2}

# Each applies to all the types of an input at once, since verifiers want them alike.
_TYPE_CHANGES: tuple[Mapping[str, int], ...] = (
    *({"container": container} for container in Container if container not in (_TENSOR, _VECTOR)),
    _ROW,
    _ROW | {"dynamic": 1},
    _ROW | {"encoding": 1},
    _ROW | {"size": 0},
    _ROW | {"container": _VECTOR},
    _ROW | {"container": _VECTOR, "rank": 0},
    _ROW | {"container": _VECTOR, "scalable": 1},
    {"width": 64},
    {"width": 128},
)
# One of each sort: f32, an 8-bit float, `complex<f32>`, an opaque type, a quantized one and a vector.
_OTHER_ELEMENTS: tuple[Mapping[str, int], ...] = (
    {"family": Family.FIRST_FLOAT, "width": 32},
    {"family": Family.FIRST_STORED_FLOAT, "width": 8},
    {"family": Family.FIRST_COMPLEX, "width": 64},
    {"family": Family.OPAQUE, "width": 8},
    _ROW | {"family": Family.QUANTIZED, "width": 8},
    _ROW | {"family": Family.VECTOR, "width": 8},
)
_NUMBERS: Mapping[Role, Sequence[int]] = {
    Role.BITS: (2, 1, 3, -2),
    Role.SIZE: (2, 1, 3, 4),
    Role.NUMBER: (2, 1, 3, 4),
    Role.WIDTH: (8, 16, 32, 64),
}
_TYPE_KINDS = {"family", *(kind for change in _TYPE_CHANGES for kind in change)}


_OF_WIRING = (Unknown.PRODUCER, Unknown.SAME, Unknown.WIRING)
"""They say where an operand comes from."""

Change = Mapping[Any, int]
"""New values, by the `Key` of an unknown, or by a kind for all the unknowns of it."""


def _alike(symbol: Symbol) -> list[Key | str]:
    """It alone, and then all of its kind."""
    return [symbol.key, *[symbol.key.kind] * (symbol.key.kind != Unknown.OWN)]


@frozen
class Variation(Model):
    """A model with some unknowns changed. It notes the ones that a run reads."""

    changed: Change = field(factory=dict)
    read: dict[tuple[Symbol, tuple[int, ...]], int] = field(factory=dict, eq=False)

    def value(self, symbol: Symbol, args: tuple[int, ...]) -> int:
        value = self.changed.get(symbol.key, self.changed.get(symbol.key.kind))
        if value is None and symbol.role is Role.BITS and (symbol.key, args) not in self.values:
            # A constant keeps its value when its width changes.
            value = next((v for (name, at), v in self.values.items() if (name, at[1:]) == (symbol.key, args[1:])), None)
        if value is None or not symbol.low <= value <= symbol.high:
            value = Model.value(self, symbol, args)
        self.read[symbol, args] = value
        return value

    @property
    def chosen(self) -> list[Key]:
        """The unknowns that have been given a value other than 0 or false."""
        values = {name: value for (name, _), value in self.values.items()} | dict(self.changed)
        return [name for name, value in values.items() if value and isinstance(name, Key)]

    def reads_as(self, other: Variation) -> bool:
        """Whether a run on this model would be the one that was made on `other`."""
        fresh = self.but({})
        return all(fresh.value(symbol, args) == value for (symbol, args), value in other.read.items())

    def but(self, change: Change) -> Variation:
        return evolve(self, changed={**self.changed, **change}, read={})


def with_distinct_constants(model: Variation) -> Variation:
    """The compiler merges equal constants into one value, and then other folds apply."""
    usual = [(s.key, args) for (s, args), v in model.read.items() if s.role is Role.BITS and v == favourites(s)[0]]
    names = list(dict.fromkeys(name for name, _ in usual))
    spread = {(name, args): 5 + 6 * names.index(name) for name, args in usual}
    return evolve(model, values={**model.values, **spread}, read={})


def plain_neighbours(model: Variation) -> Iterator[Variation]:
    """Other types, flags and predicates. These give other folds no new reason to fire."""
    symbols = list(dict.fromkeys(symbol for symbol, _ in model.read))
    yield from map(model.but, _TYPE_CHANGES)
    # A constant that is cut short may become a special one.
    if all(-128 <= value < 128 for (symbol, _), value in model.read.items() if symbol.role is Role.BITS):
        yield from (model.but({"width": width}) for width in (8, 32))
    for container in (symbol for symbol in symbols if symbol.key.kind == Unknown.CONTAINER):
        yield model.but(dict[Any, int](_ROW) | {container.key._replace(kind=Unknown.DYNAMIC): 1})
        yield model.but({container.key: Container.RANKED_MEMREF})
    # Where a hint has fixed the container, a type is known by its sizes.
    sized = {symbol.key.path for symbol in symbols if symbol.key.kind == Unknown.SIZE}
    for name in sorted(
        name for name in sized if Key(Unknown.CONTAINER, name) not in (symbol.key for symbol in symbols)
    ):
        yield model.but({Key(Unknown.DYNAMIC, name): 1})
    if any(symbol.key.kind == Unknown.FAMILY for symbol in symbols):
        yield from (model.but({"family": value}) for value in range(Family.FIRST_STORED_FLOAT))
        yield from map(model.but, _OTHER_ELEMENTS)
    own = [s for s in symbols if s.key.kind not in {*_TYPE_KINDS, Unknown.FORM, Unknown.RELEASE, *_OF_WIRING}]
    flags = {symbol.key: 1 for symbol in own if symbol.role is Role.FLAG}
    yield model.but(flags)
    for key in flags:
        yield model.but(dict.fromkeys(flags, 0) | {key: 1})
        yield model.but(flags | {key: 0})
    for symbol in own:
        if symbol.role is Role.CHOICE and symbol.high < _MAX_OPTIONS:
            yield from (model.but({symbol.key: value}) for value in range(int(symbol.high) + 1))


def _forms(model: Variation) -> dict[Key, Symbol]:
    """Those of the operands that are constants."""
    return {symbol.key: symbol for (symbol, _), form in model.read.items() if symbol.key.kind == Unknown.FORM and form}


def constant_widths(model: Variation) -> dict[Key, int]:
    forms = _forms(model)
    return {
        s.key: args[0] for s, args in model.read if s.role is Role.BITS and s.key._replace(kind=Unknown.FORM) in forms
    }


def one_decision_away(model: Variation) -> Iterator[Variation]:
    """With one flag or one fact about an operand's origin turned, or one constant made an argument."""
    flags = {symbol.key: value for (symbol, _), value in model.read.items() if symbol.role is Role.FLAG}
    yield from (model.but({name: 1 - value}) for name, value in flags.items())
    yield from (model.but({name: Form.NONE}) for name in _forms(model))


def odd_neighbours(model: Variation) -> Iterator[Variation]:
    """Extreme widths, boundary values, and other forms of constant."""
    yield model.but({"width": 1})
    # The two sides of a cast cannot change together.
    for name in dict.fromkeys(symbol.key for symbol, _ in model.read if symbol.role is Role.WIDTH):
        yield from (model.but({name: width}) for width in (1, 64))
    for name, width in constant_widths(model).items():
        sign = 1 << max(width - 1, 0)
        yield from (model.but({name: value}) for value in (0, 1, -1, -sign, sign - 1))
    for symbol in _forms(model).values():
        yield from (model.but({symbol.key: form}) for form in (Form.POISON, Form.FOREIGN))
        yield from (model.but({**_ROW, symbol.key: form}) for form in (Form.RESOURCE, Form.SPARSE))
        yield evolve(model.but({**_ROW, symbol.key: Form.DENSE}), variety=1)


def other_numbers(model: Variation) -> Iterator[Variation]:
    """One number changed, or all of one kind, since verifiers want types alike. A dynamic size counts as one."""
    for symbol in dict.fromkeys(symbol for symbol, _ in model.read):
        values = (0,) if symbol.key.kind == Unknown.DYNAMIC else _NUMBERS.get(symbol.role, ())
        keys = _alike(symbol)
        yield from (model.but({key: value}) for value in values for key in keys)


def other_flags(model: Variation) -> Iterator[Variation]:
    """Of a shape op: a literal for a value, no encoding, a user that runs. They play the part of its numbers."""
    for (symbol, _), value in list(model.read.items()):
        if (symbol.is_bool and symbol.key.kind not in _OF_WIRING) or symbol.key.kind == Unknown.ENCODING:
            yield from (model.but({key: int(not value)}) for key in _alike(symbol))
        elif symbol.key.kind == Unknown.FORM and value > Form.UNIFORM:
            yield from (model.but({symbol.key: form}) for form in (Form.UNIFORM, Form.DENSE))


def other_entries(model: Variation) -> Iterator[Variation]:
    """One size or number of a list changed, where it is not a usual one."""
    for (symbol, args), value in list(model.read.items()):
        if symbol.role in (Role.SIZE, Role.NUMBER) and value not in (1, 2):
            yield from (evolve(model, values={**model.values, (symbol.key, args): n}, read={}) for n in (2, 1))
