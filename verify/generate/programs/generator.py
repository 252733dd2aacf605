"""Makes functions of the ops of some dialects."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from attrs import frozen

from verify.generate.programs import recipes
from verify.generate.programs.builder import Builder, Style
from verify.generate.programs.cookbook import NEVER_ALONE, RECIPES
from verify.generate.programs.from_schemas import from_schema, signature_of
from verify.ir.schema import OpSchema

for _module in iter_modules(recipes.__path__):
    import_module(f"{recipes.__name__}.{_module.name}")

_NEIGHBOURS = {
    "affine": "arith memref",
    "bufferization": "memref tensor",
    "linalg": "tensor",
    "math": "arith",
    "memref": "affine scf vector",
    "scf": "affine arith memref tensor",
    "tensor": "linalg scf vector",
    "vector": "arith memref tensor",
}
"""The dialects that real programs mix with each."""
_SHARE_OF_NEIGHBOURS = 0.25
_LENGTHS = (1, 2, 2, 2, 3, 3, 3, 3, 4, 5)
_OPS_FOR_BODIES, _TRIES = 2, 20


def dialect_of(name: str) -> str:
    return name.partition(".")[0]


def can_build(schema: OpSchema) -> bool:
    needs_recipe = bool(schema.regions) or "IsTerminator" in schema.traits
    return schema.name not in NEVER_ALONE and (schema.name in RECIPES or not needs_recipe)


def op_weights(schemas: Mapping[str, OpSchema], dialects: Collection[str], likeness: float = 0.7) -> dict[str, float]:
    """How often to pick each op at first. With a `likeness` of 1, all the ops that share a recipe count as one."""
    near = {each for dialect in dialects for each in _NEIGHBOURS.get(dialect, "").split()} - {*dialects}
    weights: dict[str, float] = {}
    for group, share in ((dialects, 1.0), (near, _SHARE_OF_NEIGHBOURS)):
        for dialect in sorted(group):
            names = [name for name, schema in schemas.items() if dialect_of(name) == dialect and can_build(schema)]
            used = [RECIPES.get(name, name) for name in names]
            own = {name: used.count(recipe) ** -likeness for name, recipe in zip(names, used, strict=True)}
            weights |= {name: share * weight / sum(own.values()) / len(group) for name, weight in own.items()}
    return weights


def _alike(name: str, schemas: Mapping[str, OpSchema]) -> list[str]:
    prefix, signature = f"{dialect_of(name)}.", signature_of(schemas[name])
    return [
        key
        for key, each in schemas.items()
        if key.startswith(prefix) and signature_of(each) == signature and can_build(each)
    ]


@frozen
class Generated:
    """One function."""

    text: str
    ops: tuple[str, ...]
    """Those that were picked for it."""


def one_op(rng: Random) -> Style:
    """It costs so little to check that every element type gets an equal chance."""
    return Style(1, taste=0, constants=rng.choice((0.15, 0.5, 0.9)), reuse=0.45)


def two_ops(rng: Random) -> Style:
    """Most patterns are of two ops that share an operand, or that each have a constant."""
    return Style(2, 1, *rng.choice(((0, 0.9), (1, 0))))


def any_ops(rng: Random) -> Style:
    return Style(rng.choice(_LENGTHS), rng.choice((1, 1, 1, 0.2)), rng.choice((0.15, 0.3, 0.5, 0.9)), reuse=0.45)


def generate(
    rng: Random,
    schemas: Mapping[str, OpSchema],
    weights: Mapping[str, float],
    kind: Callable[[Random], Style] = any_ops,
    opening: Sequence[str] = (),
) -> Generated:
    """It starts with the ops of `opening`, as far as they fit."""
    style = kind(rng)
    names, odds, length = list(weights), list(weights.values()), style.length

    def next_op(b: Builder) -> None:
        for tried in range(_TRIES if len(b.ops) < length + _OPS_FOR_BODIES else 0):
            name = rng.choices(names, odds)[0]
            if len(b.ops) < len(opening) and 2 * tried < _TRIES:
                name = opening[len(b.ops)]
            elif b.ops and b.chance(0.35):
                # Many rewrites are about two ops of one kind, or two that undo each other.
                name = b.ops[-1] if b.chance(0.3) else b.pick(_alike(b.ops[-1], schemas))
            if b.attempt(name, RECIPES.get(name, from_schema), must_chain=2 * tried < _TRIES):
                return

    builder = Builder(rng, schemas, next_op, style)
    for _ in range(length):
        if len(builder.ops) < length:
            builder.add_op()
    return Generated(builder.function(), tuple(builder.ops))
