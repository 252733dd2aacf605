"""Proposes inputs: first those that a person would try, and then a solver's."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping
from math import inf, prod

from attrs import frozen

from verify.ir.elements import Family
from verify.ir.types import Type
from verify.prove.functions.inputs import Inputs, Key, counted, plain_values
from verify.smt.solvers.portfolio import BitProblem
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role, Symbol

_MAX_LISTED = 64


@frozen
class Unknowns:
    """What a symbolic run has met."""

    types: Mapping[str, Type]
    choices: Mapping[str, int]

    def is_index(self, name: str) -> bool:
        return name in self.types and bool(self.types[name].element.has_family(Family.INDEX))

    def shapes_of(self, inputs: Inputs) -> Inputs:
        """Without the elements, unless they are indices."""
        kept = (key for key in inputs.listed if self.is_index(key[0]) or key[0].startswith(("runtime_", "vscale")))
        return Inputs({key: inputs.listed[key] for key in kept})

    def usual(self) -> dict[str, int]:
        return {name: plain_values(type_.element)[0] for name, type_ in self.types.items()}


def element_count(name: str, type_: Type, shapes: Inputs) -> int:
    def given(what: str, *args: int) -> int:
        return shapes.listed.get((f"{what}({name})", args), shapes.usual.get(f"{what}({name})", 2))

    if type_.is_unranked:
        return prod(given("runtime_size", axis) for axis in range(min(given("runtime_rank"), t.EXPANSION_LIMIT)))
    return prod(
        max(int(dim), bool(type_.is_memref)) if dim >= 0 else given("runtime_size", axis)
        for axis, dim in enumerate(type_.dims)
    )


def with_elements(shapes: Inputs, unknowns: Unknowns, trial: int) -> Inputs:
    """`shapes`, with values for what it leaves open. Those of the first trial count upward."""
    rng, listed, usual = random.Random(trial), dict[Key, int](), dict[str, int]()
    for number, (name, type_) in enumerate(unknowns.types.items()):
        plain, width = plain_values(type_.element), type_.element.width.concrete()
        plain = plain[: (8, len(plain))[trial % 2]] if trial < 8 else plain
        usual[name] = rng.choice(plain) if trial else plain[number % min(len(plain), 4)]
        count = element_count(name, type_, shapes)
        offsets = range(count) if count <= _MAX_LISTED else range(4 if trial else 0)
        for offset in offsets:
            listed[name, (width, offset)] = rng.choice(plain) if trial else counted(type_.element, 2 + number + offset)
    if trial % 4 == 3:
        usual |= {name: rng.choice((0, -1, -(1 << width) // 2, 3)) for name, width in unknowns.choices.items()}
    return Inputs(listed | dict(shapes.listed), usual | dict(shapes.usual))


def trials(unknowns: Unknowns) -> Iterator[Inputs]:
    """Without end. Most give all dynamic sizes one value, so that operands fit each other."""
    for trial in itertools.count():
        rng, listed, usual = random.Random(-trial), dict[Key, int](), dict[str, int]()
        size = rng.choice((2, 3, 1)) if trial else 2
        for name, type_ in unknowns.types.items():
            usual |= {f"runtime_size({name})": size, f"runtime_rank({name})": 1}
            if type_.is_index and trial % 2 == 0:
                listed[name, (64, 0)] = rng.choice((0, 1, size)) if trial else size
            if trial % 5 == 4:
                listed |= {(f"runtime_size({name})", (axis,)): rng.choice((1, 2, 3)) for axis in range(len(type_.dims))}
        yield with_elements(Inputs(listed, usual), unknowns, trial)


@frozen
class _Stage:
    sizes: tuple[float, float]
    indices: tuple[float, float] = (-inf, inf)
    integers: tuple[float, float] = (-inf, inf)
    has_poison: bool = True


_STAGES = (
    _Stage((1, 4), (0, 4), (-4, 7), has_poison=False),
    _Stage((1, 4), (-16, 16), has_poison=False),
    _Stage((0, 4)),
    _Stage((0, 1 << 12)),
    _Stage((0, inf)),
)


def _narrowed(formula: Term, stage: _Stage, unknowns: Unknowns) -> Term:
    def limits(symbol: Symbol) -> tuple[float, float]:
        if symbol.role is Role.BITS and symbol.name in unknowns.types:
            is_float = unknowns.types[symbol.name].element.is_basic_float
            return stage.indices if unknowns.is_index(symbol.name) else (-inf, inf) if is_float else stage.integers
        by_role = {Role.SIZE: stage.sizes, Role.RANK: (0, 4), Role.ODDITY: (0, stage.has_poison)}
        # A dynamic size bounds a position only through a comparison.
        by_role[Role.POSITION] = (0, inf if symbol.high < 1 << 62 else max(stage.sizes[1], 8) ** 4)
        return by_role.get(symbol.role, (-inf, inf))

    def step(term: Term) -> Term:
        if term.op != "apply":
            return term
        low, high = limits(term.param)
        if term.is_bool:
            return term if high else t.FALSE
        return t.apply(term.param._replace(low=max(low, term.low), high=min(high, term.high)), *term.args)

    return t.transform(formula, step)


def solved(formula: Term, unknowns: Unknowns, effort: int) -> Iterator[Inputs]:
    """Models of `formula`, the small ones first. Each is only a candidate."""
    tried = set()
    for stage in _STAGES:
        narrowed = _narrowed(formula, stage, unknowns)
        if narrowed not in tried and (model := BitProblem(narrowed, is_search=True).model(effort)):
            yield Inputs(model.values, unknowns.usual())
        tried.add(narrowed)
