"""The ops of vector that combine elements."""

from __future__ import annotations

from verify.generate.programs.builder import Builder, listed, types_of
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.from_schemas import emit_generic
from verify.generate.programs.plain_types import PlainType, family_of, width_of
from verify.generate.programs.recipes.vector_operands import (
    affine_map,
    axes_of,
    emit_maskable,
    small,
    some_vector_type,
    vector_of,
    vector_operand,
    vector_or_scalar,
)

_FLOAT_KINDS = ("add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf")
_INTEGER_KINDS = ("add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor")


def _kind(b: Builder, type_: PlainType) -> str:
    return "add" if b.chance(0.3) else b.pick(_FLOAT_KINDS if type_.family == "float" else _INTEGER_KINDS)


@recipe("vector", "reduction")
def reduction(b: Builder, name: str) -> None:
    source = vector_operand(b, (0, 1))
    type_ = source.type.scalar
    operands = [source, b.value(type_)] if b.chance(0.5) else [source]
    is_fast = type_.family == "float" and b.chance(0.2)
    flags = f" fastmath<{b.pick(('reassoc', 'nnan', 'ninf', 'nsz', 'fast'))}>" if is_fast else ""
    text = f"vector.reduction <{_kind(b, type_)}>, {listed(operands)}{flags} : {source.type} into {type_}"
    emit_maskable(b, name, text, source.type, type_)


@recipe("vector", "multi_reduction")
def multi_reduction(b: Builder, name: str) -> None:
    source = vector_operand(b)
    rank = source.type.rank
    reduced = b.permutation(rank)[: b.rng.randint(b.chance(0.9), rank)]
    if b.chance(0.8):
        reduced.sort()
    kept = [each for axis, each in enumerate(axes_of(source.type)) if axis not in reduced]
    acc = b.value(vector_or_scalar(source.type.element, kept))
    text = f"vector.multi_reduction <{_kind(b, acc.type)}>, {source}, {acc} {reduced} : {source.type} to {acc.type}"
    emit_maskable(b, name, text, source.type, acc.type)


@recipe("vector", "scan")
def scan(b: Builder, name: str) -> None:
    source = vector_operand(b)
    axes = axes_of(source.type)
    del axes[axis := b.rng.randrange(len(axes))]
    initial = b.value(vector_of(source.type.element, axes))
    attributes = {
        "kind": f"#vector.kind<{_kind(b, source.type)}>",
        "reduction_dim": f"{axis}",
        "inclusive": b.pick(("true", "false")),
    }
    emit_generic(b, name, [source, initial], [source.type, initial.type], attributes)


@recipe("vector", "outerproduct")
def outerproduct(b: Builder, name: str) -> None:
    lhs = vector_operand(b, (1,))
    element, axes = lhs.type.element, []
    if b.chance(0.75):
        # The left may be scalable only if the right is.
        axes = [(size, scales or bool(lhs.type.scalable)) for size, scales in axes_of(some_vector_type(b, (1,)))]
    type_ = small(b, vector_of(element, axes_of(lhs.type) + axes))
    factors = [lhs, b.value(vector_or_scalar(element, axes))]
    operands = [*factors, b.value(type_)] if b.chance(0.6) else factors
    text = f"vector.outerproduct {listed(operands)} {{kind = #vector.kind<{_kind(b, type_)}>}} : {types_of(factors)}"
    emit_maskable(b, name, text, type_, type_)


def _accumulated(b: Builder, element: str) -> str:
    if element == "index" or b.chance(0.8):
        return element
    return b.element((family_of(element),), lambda new: new == element or width_of(new) > width_of(element))


@recipe("vector", "contract")
def contract(b: Builder, name: str) -> None:
    first = vector_operand(b, (1, 2, 3))
    element, axes = first.type.element, axes_of(first.type)
    own = list(range(len(axes)))
    # Each loop is reduced, a batch, or free on one side. At least one is reduced.
    roles = ["reduced", *(b.pick(("free", "free", "free", "batch", "reduced")) for _ in own[1:])]
    b.rng.shuffle(roles)
    other = [loop for loop in own if roles[loop] != "free"]
    for size, scales in axes_of(some_vector_type(b, (0, 1, 2) if b.chance(0.15) else (b.chance(0.65),))):
        other.append(len(axes))
        axes.append((size, scales))
        roles.append("free")
    kept = [loop for loop, role in enumerate(roles) if role != "reduced"]
    b.rng.shuffle(other)
    if b.chance(0.4):
        b.rng.shuffle(kept)
    loops = b.permutation(len(axes)) if b.chance(0.3) else kept + [x for x in own if roles[x] == "reduced"]
    space = small(b, vector_of(element, (axes[loop] for loop in loops)))
    sides = [
        (first, own),
        (b.value(vector_of(element, (axes[x] for x in other))), other),
    ]
    b.rng.shuffle(sides)
    acc = b.value(vector_or_scalar(_accumulated(b, element), [axes[loop] for loop in kept]))
    maps = listed(affine_map(len(loops), [*map(loops.index, used)]) for _, used in (*sides, (acc, kept)))
    iterators = listed('"parallel"' if loop in kept else '"reduction"' for loop in loops)
    kind = "add" if b.chance(0.5) else _kind(b, acc.type)
    traits = f"{{indexing_maps = [{maps}], iterator_types = [{iterators}], kind = #vector.kind<{kind}>}}"
    factors = [value for value, _ in sides]
    text = f"vector.contract {traits} {listed(factors)}, {acc} : {types_of(factors)} into {acc.type}"
    emit_maskable(b, name, text, space, acc.type)
