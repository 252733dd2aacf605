"""What the structured ops of linalg share: loops, and operands whose sizes agree with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import prod

from verify.generate.programs.builder import NUMBERS, Builder, Value, listed, typed
from verify.generate.programs.plain_types import MEMREF, TENSOR, PlainType, Size
from verify.generate.programs.recipes.tensor import MAX_COUNT, dim_of, small_operand


def main_operand(
    b: Builder,
    sorts: Sequence[str] = NUMBERS,
    ranks: Sequence[int] = range(5),
    where: Callable[[PlainType], bool] = lambda _: True,
) -> Value:
    """It decides whether the op works on tensors or on memrefs."""
    containers = [each.type.container for each in b.visible if each.type.container in (TENSOR, MEMREF)]
    container = containers[-1] if containers and b.chance(0.9) else MEMREF if b.chance(0.15) else TENSOR
    return small_operand(b, sorts, ranks, container, where)


def axes_of(source: Value) -> list[str]:
    return [f"d{axis}" for axis in range(source.type.rank)]


def shuffled(b: Builder, axes: Iterable[str], probability: float = 1) -> list[str]:
    own = list(axes)
    return b.rng.sample(own, len(own)) if b.chance(probability) else own


def map_text(loops: Sequence[str], axes: Iterable[str]) -> str:
    return f"affine_map<({listed(loops)}) -> ({listed(axes)})>"


def ins_outs(inputs: Sequence[Value], inits: Sequence[Value]) -> str:
    return f"ins({typed(inputs)}) " * bool(inputs) + f"outs({typed(inits)})"


def emit_structured(b: Builder, text: str, inits: Sequence[Value], arrow: bool = True) -> list[Value]:
    """Each init that is a tensor has a result. Some ops spell its type after an `arrow`."""
    types = [each.type for each in inits if each.type.container == TENSOR]
    return b.emit(text + f" -> ({listed(types)})" * (arrow and bool(types)), *types)


class Loops:
    """The sizes along the axes of one op. An axis is named by its index expression, most often a loop."""

    def __init__(self, b: Builder, source: Value, axes: Sequence[str], exact: bool = False) -> None:
        """`exact` is for an op whose operands must agree on which sizes are static."""
        self._b, self._source, self._axes, self._exact = b, source, list(axes), exact
        self.sizes: dict[str, Size] = dict(zip(axes, source.type.shape, strict=True))

    def size(self, axis: str) -> Size:
        """A new loop is short where the others already make many iterations."""
        if axis not in self.sizes:
            room, size = 2 * MAX_COUNT // prod(each or 1 for each in self.sizes.values()), self._b.size()
            self.sizes[axis] = size if (size or 0) <= room else self._b.pick((1, 2)) if room else 1
        return self.sizes[axis]

    def type_of(self, axes: Iterable[str], element: str | None = None) -> PlainType:
        shape = [self.size(axis) for axis in axes]
        if not self._exact and self._b.chance(0.06):
            shape = [None if self._b.chance(0.6) else size for size in shape]
        return self._source.type.shaped(shape).of(element or self._source.type.element)

    def input(self, axes: Iterable[str], element: str | None = None) -> Value:
        return self._b.value(self.type_of(axes, element))

    def init(self, axes: Sequence[str], element: str | None = None, is_read: bool = False) -> Value:
        """Any value, or a `tensor.empty`, which is mostly filled first if the op reads it."""
        b, type_ = self._b, self.type_of(axes, element)
        if type_.container == MEMREF:
            return b.value(type_) if b.chance(0.4) else b.argument(type_)
        if b.chance(0.55):
            return b.value(type_)
        sizes = [self._size_value(axis) for axis, size in zip(axes, type_.shape, strict=True) if size is None]
        init = b.one(f"tensor.empty({listed(sizes)}) : {type_}", type_)
        if not b.chance(0.95 if is_read else 0.05):
            return init
        zero = {"float": "0.0", "i": "0"}.get(type_.family) if type_.element not in ("i1", "f8E8M0FNU") else None
        value = b.constant(type_.scalar, zero) if b.chance(0.7) else b.value(type_.scalar)
        return b.one(f"linalg.fill {ins_outs([value], [init])} -> {type_}", type_)

    def _size_value(self, axis: str) -> Value:
        if axis in self._axes:
            return dim_of(self._b, self._source, self._axes.index(axis))
        return self._b.size_value(self.sizes[axis])
