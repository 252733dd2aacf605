"""A structured op whose maps and body are known: `linalg.generic`, or a named op.

An element of a result fixes the loops that index it. The other loops update it in order, which is a fold.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from verify.base.errors import Unsupported
from verify.base.small_vector import SmallVector
from verify.dialects.linalg.named_maps import NAMES, indexing_maps, parallel_loops
from verify.ir.blocks import Block
from verify.ir.expressions import Compound, Expression, Leaf, Map, dimension_of, evaluate, parts
from verify.ir.function import Fold, in_function
from verify.ir.operation import Field, Operation, Takes, attribute, operand, region
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import SCALAR, ZERO, Lane, Position, Shape, Tensor, opaque_lane
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, all_of, any_of, integer, ite, unknown_int

_SPELLED_OUT_BY_THE_BODY = ("cast", "fun", "kind")
_NOTES = ("doc", "library_call", "linalg.memoized_indexing_maps")


def _constant(expression: Expression) -> int | None:
    return expression.number if isinstance(expression, Leaf) and expression.is_constant else None


def _is_monotone(expression: Expression) -> bool:
    """Whether its extremes lie at the first and the last iteration."""
    compounds = (part for part in parts(expression) if isinstance(part, Compound))
    return all(
        part.operator == "+" or (part.operator != "mod" and (_constant(part.rhs) or 0) > 0) for part in compounds
    )


def _has_plain_divisors(map_: Map) -> bool:
    compounds = (part for result in map_.results for part in parts(result) if isinstance(part, Compound))
    return all(part.operator in "+*" or (_constant(part.rhs) or 0) > 0 for part in compounds)


def _loops_of(map_: Map) -> dict[int, int]:
    """For each loop that indexes an axis alone, that axis."""
    return {loop: axis for axis, result in enumerate(map_.results) if (loop := dimension_of(result)) is not None}


class StructuredOp(Operation):
    name, is_only_read, read_as = "linalg.generic", True, NAMES
    takes = Takes.ELEMENTS
    operands: Field[SmallVector[Value]] = operand()
    """The outputs come last."""
    maps: Field[SmallVector[Map]] = attribute()
    parallel: Field[frozenset[int]] = attribute()
    body: Field[Block] = region()

    @classmethod
    def read(cls, op: Reading) -> Self:
        op.ignore("operandSegmentSizes", *_SPELLED_OUT_BY_THE_BODY, *_NOTES)
        if not op.result_types or not all(each.type.is_scalar | each.type.is_ranked_tensor for each in op.operands):
            raise Unsupported(f"{op.name} without results, or on more than scalars and ranked tensors")
        maps = indexing_maps(op)
        fit = all(len(map_.results) == len(each.type.dims) for map_, each in zip(maps, op.operands, strict=True))
        if not fit or not all(map(_has_plain_divisors, maps)):
            raise Unsupported(f"the indexing maps of {op.name}")
        parallel = parallel_loops(op, maps[-1])
        return cls(op.result_types, operands=op.operands, maps=maps, parallel=parallel, body=op.block())

    def execute(self, run: Execution) -> list[Tensor]:
        if run.loop_indices:
            raise Unsupported("a structured op inside the body of another")
        nest = _Nest(self, run)
        nest.note_hazards()
        return [Tensor(nest.tensors[number].shape, partial(nest.element, number)) for number in nest.outputs]


class _Nest:
    def __init__(self, op: StructuredOp, run: Execution) -> None:
        self._op, self._run, self._maps = op, run, list(op.maps)
        self._values = list(op.operands)
        self.tensors = [run[value] for value in self._values]
        self.outputs = range(len(self._values) - len(op.results), len(self._values))
        sizes: list[list[Int]] = [[] for _ in range(self._maps[-1].dimensions)]
        for tensor, map_ in zip(self.tensors, self._maps, strict=True):
            for axis, result in enumerate(map_.results):
                if (loop := dimension_of(result)) is not None:
                    sizes[loop].append(tensor.shape.size(axis))
        if not all(sizes):
            raise Unsupported("a loop that indexes no axis alone")
        self._ranges = [min(own, key=lambda size: not size.is_constant) for own in sizes]
        self._differs = any_of(size != first for own, first in zip(sizes, self._ranges, strict=True) for size in own)
        self._check_order()

    def _folded_loops(self, number: int) -> list[int]:
        fixed = _loops_of(self._maps[number])
        return [loop for loop, size in enumerate(self._ranges) if loop not in fixed and (size != 1).is_possible]

    def _check_order(self) -> None:
        if any(loop in self._op.parallel for number in self.outputs for loop in self._folded_loops(number)):
            raise Unsupported("a parallel loop that writes one element several times")
        used, arguments = {id(value) for _, value in self._op.body.uses()}, list(self._op.body.arguments)
        carried = (n for n in self.outputs if self._folded_loops(n) and id(arguments[n]) in used)
        if any(self._maps[number] != self._maps[other] for number in carried for other in self.outputs):
            raise Unsupported("a reduction beside an output with another map")

    def _position(self, number: int, indices: Sequence[Int]) -> Position:
        return Position(coordinates=[evaluate(result, indices) for result in self._maps[number].results])

    def _step(self, indices: Sequence[Int], carried: dict[int, Lane]) -> tuple[Bool, list[Tensor]]:
        def argument(number: int, _: Position) -> Lane:
            return carried.get(number) or self.tensors[number].at(self._position(number, indices))

        # Some releases give the body of `linalg.map` no argument for its output.
        count = len(self._op.body.arguments)
        arguments = [Tensor(SCALAR, partial(argument, number)) for number in range(count)]
        varying = [index for index, size in zip(indices, self._ranges, strict=True) if (size != 1).is_possible]
        return self._run.enter(self._op.body, arguments, indices, varying)

    def _at_some_iteration(self, test: Callable[[Sequence[Int]], Bool]) -> Bool:
        space = Shape.of(self._ranges)
        return space.any_position(lambda position: test(position.coordinates_in(space)))

    def _is_out_of_bounds(self, result: Expression, size: Int) -> Bool:
        def outside(indices: Sequence[Int]) -> Bool:
            return ~evaluate(result, indices).indexes(size)

        if not _is_monotone(result):
            return self._at_some_iteration(outside)
        ends = outside([ZERO] * len(self._ranges)) | outside([size - 1 for size in self._ranges])
        return all_of(size > 0 for size in self._ranges) & ends

    def _body_may_be_undefined(self) -> bool:
        """Told from opaque arguments, which spares most bodies a walk over their iterations."""
        indices = [unknown_int(f"probe{loop}", role=Role.INTERNAL) for loop in range(len(self._ranges))]
        lanes = {n: opaque_lane(f"probe.{n}", value.type.element.width) for n, value in enumerate(self._values)}
        undefined = self._step(indices, lanes)[0]
        carried = (lanes[number] for number in self.outputs if self._folded_loops(number))
        if any(undefined.term.support & (lane.bits.raw.term.support | lane.poison.term.support) for lane in carried):
            raise Unsupported("a reduction whose body may be undefined for some partial results")
        return undefined.is_possible

    def note_hazards(self) -> None:
        self._run.undefined_if(self._differs, "the operands differ in size along a loop")
        for tensor, map_ in zip(self.tensors, self._maps, strict=True):
            for axis, result in enumerate(map_.results):
                if dimension_of(result) is None:
                    outside = self._is_out_of_bounds(result, tensor.shape.size(axis))
                    self._run.undefined_if(outside, "an iteration is out of bounds")
        if self._body_may_be_undefined():
            undefined = self._at_some_iteration(lambda indices: self._step(indices, {})[0])
            self._run.undefined_if(undefined, "an iteration is undefined")

    def element(self, number: int, position: Position) -> Lane:
        map_, folded = self._maps[number], self._folded_loops(number)
        coordinates = position.coordinates_in(self.tensors[number].shape)
        fixed = {loop: coordinates[axis] for loop, axis in _loops_of(map_).items()}
        together = [other for other in self.outputs if self._maps[other] == map_]

        def update(point: Sequence[Int], old: Sequence[Lane] = ()) -> list[Lane]:
            known = fixed | dict(zip(folded, point, strict=True))
            indices = [known.get(loop, ZERO) for loop in range(len(self._ranges))]
            writes = all_of(
                evaluate(result, indices) == at for result, at in zip(map_.results, coordinates, strict=True)
            )
            yielded = self._step(indices, dict(zip(together, old, strict=False)))[1]
            new = [yielded[other - self.outputs[0]].only for other in together]
            if writes.is_constant and writes:
                return new
            return [ite(writes, a, b) for a, b in zip(new, old or start(), strict=True)]

        def start() -> list[Lane]:
            return [self.tensors[other].at(position) for other in together]

        if not folded:
            return update([])[together.index(number)]
        elements = [self._values[other].type.element for other in together]
        fold = Fold([self._ranges[loop] for loop in folded], elements, start(), update)
        return in_function(self._run).folded(self._op, [integer(together[0]), *coordinates], fold)[
            together.index(number)
        ]
