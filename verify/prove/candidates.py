"""Proposes inputs: first those that a person would try, and then a solver's."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping
from math import inf, prod

from attrs import frozen

from verify.base.unknowns import Unknown
from verify.generate.plain_values import counted, plain_values
from verify.ir.elements import Family
from verify.ir.types import Type
from verify.smt.solvers.portfolio import BitProblem
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model, Point
from verify.smt.terms.symbols import Key, Role, Symbol

_MAX_LISTED = 64
_APART = 16
"""How many looping inputs come before the first whose memrefs overlap."""

_OF_SHAPES = (Unknown.RUNTIME_SIZE, Unknown.RUNTIME_RANK, Unknown.VSCALE, Unknown.ALIASING, Unknown.ADDRESS)


@frozen
class Unknowns:
    """What a symbolic run has met: the type of each input, and the width of each choice that the target makes."""

    types: Mapping[Key, Type]
    choices: Mapping[Key, int]

    def is_index(self, key: Key) -> bool:
        return key in self.types and bool(self.types[key].element.has_family(Family.INDEX))

    @property
    def has_open_sizes(self) -> bool:
        """Whether one input may take far fewer steps than another."""
        return any(
            ~type_.is_shaped & type_.element.is_integer_or_index | type_.is_shaped & ~type_.has_static_shape
            for type_ in self.types.values()
        )

    def shapes_of(self, inputs: Model) -> Model:
        """Without the elements, unless they are indices."""
        kept = ((key, args) for key, args in inputs.values if self.is_index(key) or key.kind in _OF_SHAPES)
        return Model({point: inputs.values[point] for point in kept})

    def usual(self) -> dict[Key, int]:
        return {key: plain_values(type_.element)[0] for key, type_ in self.types.items()}


def element_count(name: Key, type_: Type, shapes: Model) -> int:
    def given(kind: Unknown, *args: int) -> int:
        key = name._replace(kind=kind)
        return shapes.values.get((key, args), shapes.usual.get(key, 2))

    if type_.is_unranked:
        return prod(
            given(Unknown.RUNTIME_SIZE, axis) for axis in range(min(given(Unknown.RUNTIME_RANK), t.EXPANSION_LIMIT))
        )
    return prod(int(dim) if dim >= 0 else given(Unknown.RUNTIME_SIZE, axis) for axis, dim in enumerate(type_.dims))


def with_elements(shapes: Model, unknowns: Unknowns, trial: int) -> Model:
    """`shapes`, with values for what it leaves open. Those of the first trial count upward."""
    rng, listed, usual = random.Random(trial), dict[Point, int](), dict[Key, int]()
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
    return Model(listed | dict(shapes.values), usual=usual | dict(shapes.usual))


def trial_inputs(unknowns: Unknowns) -> Iterator[Model]:
    """Without end. Most give all dynamic sizes one value, so that operands fit each other."""
    for trial in itertools.count():
        rng, listed, usual = random.Random(-trial), dict[Point, int](), dict[Key, int]()
        size = rng.choice((2, 3, 1)) if trial else 2
        for name, type_ in unknowns.types.items():
            sizes = name._replace(kind=Unknown.RUNTIME_SIZE)
            usual |= {sizes: size, name._replace(kind=Unknown.RUNTIME_RANK): 1}
            if type_.is_index and trial % 2 == 0:
                listed[name, (64, 0)] = rng.choice((0, 1, size)) if trial else size
            if trial % 5 == 4:
                listed |= {(sizes, (axis,)): rng.choice((1, 2, 3)) for axis in range(len(type_.dims))}
        yield with_elements(Model(listed, usual=usual), unknowns, trial)


def looping_inputs(unknowns: Unknowns) -> Iterator[Model]:
    """Without end. Sizes and indices are large enough for several iterations, and then memrefs overlap as well."""
    memrefs = [name for name, type_ in unknowns.types.items() if type_.is_memref]
    for trial in itertools.count(1):
        rng, listed, usual = random.Random(-trial), dict[Point, int](), dict[Key, int]()
        size = rng.choice((4, 5, 7))
        for name, type_ in unknowns.types.items():
            usual |= {name._replace(kind=Unknown.RUNTIME_SIZE): size, name._replace(kind=Unknown.RUNTIME_RANK): 1}
            if type_.is_index:
                listed[name, (64, 0)] = rng.randint(0, size)
        if len(memrefs) > 1 and trial > _APART:
            listed[Key(Unknown.ALIASING), ()] = True
            listed |= {(name._replace(kind=Unknown.ADDRESS), ()): rng.choice((0, 0, 1, -1, 2)) for name in memrefs}
        yield with_elements(Model(listed, usual=usual), unknowns, trial)


def rounding_inputs(unknowns: Unknowns) -> Iterator[Model]:
    """The first trial input, and then twice the same with floats whose sums and products round."""
    yield (first := next(trial_inputs(unknowns)))
    floats = {name: type_.element for name, type_ in unknowns.types.items() if type_.element.is_float}
    for rng in map(random.Random, range(2) if floats else ()):
        listed = {
            (name, args): floats[name].format.from_python(rng.uniform(-2, 2))
            for name, args in first.values
            if name in floats
        }
        usual = {name: each.format.from_python(rng.random()) for name, each in floats.items()}
        yield Model({**first.values, **listed}, usual={**first.usual, **usual})


def infinite_inputs(unknowns: Unknowns) -> Iterator[Model]:
    """Every float is the same infinity. That shows what a reduction starts from, which any other element hides."""
    floats = {name: type_.element for name, type_ in unknowns.types.items() if type_.element.is_float}
    shapes = {name._replace(kind=Unknown.RUNTIME_SIZE): 2 for name in unknowns.types}
    for number in (-inf, inf) if floats else ():
        infinities = {name: element.format.from_python(number) for name, element in floats.items()}
        yield Model(usual=unknowns.usual() | shapes | infinities)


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
        if symbol.role is Role.BITS and symbol.key in unknowns.types:
            element = unknowns.types[symbol.key].element
            is_float = element.is_float | element.is_complex
            return stage.indices if unknowns.is_index(symbol.key) else (-inf, inf) if is_float else stage.integers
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


def solved(formula: Term, unknowns: Unknowns, effort: int) -> Iterator[Model]:
    """Models of `formula`, the small ones first. Each is only a candidate."""
    tried = set()
    for stage in _STAGES:
        narrowed = _narrowed(formula, stage, unknowns)
        if narrowed not in tried and (model := BitProblem(narrowed, is_search=True).model(effort)):
            yield Model(model.values, usual=unknowns.usual())
        tried.add(narrowed)


def value_on(formula: Term, inputs: Model) -> Term:
    """A constant, unless it speaks of every element of a large tensor."""

    def step(term: Term) -> Term:
        is_point = term.op == "apply" and all(arg.op == "const" for arg in term.args)
        return inputs.term(term.param, *term.args) if is_point else term

    return t.transform(formula, step)
