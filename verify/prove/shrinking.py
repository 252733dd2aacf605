"""Makes a counterexample plain, one value at a time and in a fixed order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import isqrt

from attrs import evolve

from verify.base.unknowns import Unknown
from verify.generate.plain_values import counted, plain_values
from verify.ir.types import Type
from verify.prove.candidates import Unknowns, element_count
from verify.smt.terms.models import Model, Point

_SIZES = (2, 3, 1, 4)
_ODDITIES = (Unknown.POISON, Unknown.NEVER_RETURNS, Unknown.ALIASING, Unknown.ADDRESS, Unknown.OFFSET, Unknown.STRIDE)
_SMALL = 100
_ROUNDS = 2
MAX_SHOWN = 24
"""The elements of a tensor that a counterexample lists in full."""


def _before(options: tuple[int, ...], value: int) -> tuple[int, ...]:
    return options[: options.index(value)] if value in options else options


def _small_numbers(type_: Type) -> list[int]:
    """Elements that differ from each other show best where each went."""
    return [counted(type_.element, number) for number in range(2, 100)] if type_.is_shaped else []


class _Shrinker:
    """Invariant: `inputs` still refutes."""

    def __init__(self, inputs: Model, unknowns: Unknowns, refutes: Callable[[Model], bool]) -> None:
        self.inputs, self._unknowns, self._refutes = inputs, unknowns, refutes

    def _take(self, candidates: Iterator[Model]) -> bool:
        found = next(filter(self._refutes, candidates), None)
        self.inputs = found or self.inputs
        return found is not None

    def drop_oddities(self) -> None:
        """Poison, calls that never return, buffers that overlap or have gaps, and choices of the target's."""
        names = [*self.inputs.usual, *(name for name, _ in self.inputs.values)]
        for name in dict.fromkeys(names):
            if name in self._unknowns.choices or name.kind in _ODDITIES:
                listed = {key: value for key, value in self.inputs.values.items() if key[0] != name}
                usual = {own: value for own, value in self.inputs.usual.items() if own != name}
                self._take(iter([Model(listed, usual=usual)]))

    def drop_exceptions(self) -> None:
        """A tensor that is too large to show in full is shown by the elements that differ from its usual one."""
        for name, type_ in self._unknowns.types.items():
            if element_count(name, type_, self.inputs) > MAX_SHOWN:
                plain = _before(plain_values(type_.element)[:4], self.inputs.usual.get(name, 0))
                self._take(evolve(self.inputs, usual={**self.inputs.usual, name: each}) for each in plain)
                self._drop([key for key in self.inputs.values if key[0] == name])

    def _drop(self, keys: list[Point]) -> None:
        listed = {key: value for key, value in self.inputs.values.items() if key not in keys}
        if keys and not self._take(iter([evolve(self.inputs, values=listed)])) and len(keys) > 1:
            self._drop(keys[len(keys) // 2 :])
            self._drop(keys[: len(keys) // 2])

    def _toward_zero(self, key: Point) -> None:
        sign = -1 if self.inputs.values[key] < 0 else 1
        too_small, enough = 0, abs(self.inputs.values[key])
        while enough - too_small > 1:
            middle = max(isqrt(too_small * enough), isqrt(enough), too_small + 1)
            middle = min(middle, enough - 1) if enough > 4 * too_small else (too_small + enough) // 2
            works = self._take(iter([self.inputs.with_value(key, sign * middle)]))
            too_small, enough = (too_small, middle) if works else (middle, enough)

    def simplify(self, key: Point) -> None:
        name, value = key[0], self.inputs.values[key]
        type_ = self._unknowns.types.get(name)
        if type_ is None and name.kind != Unknown.RUNTIME_SIZE:
            return
        options = _SIZES if type_ is None else plain_values(type_.element)
        if value in options[:4] or (type_ is not None and value in _small_numbers(type_)):
            return
        self._take(self.inputs.with_value(key, each) for each in _before(options, value))
        is_small = self.inputs.values[key] in options and abs(self.inputs.values[key]) <= _SMALL
        if not is_small and (type_ is None or not (type_.element.is_float | type_.element.is_complex_float)):
            self._toward_zero(key)


def shrunk(inputs: Model, unknowns: Unknowns, refutes: Callable[[Model], bool]) -> Model:
    shrinker = _Shrinker(inputs, unknowns, refutes)
    shrinker.drop_oddities()
    shrinker.drop_exceptions()
    for _ in range(_ROUNDS):
        before = shrinker.inputs
        for key in sorted(before.values, key=lambda key: (key[0] in unknowns.types, key)):
            shrinker.simplify(key)
        if shrinker.inputs == before:
            break
    return shrinker.inputs
