"""A loop nest whose maps are known. An element of a result fixes the loops that index it, and the others reduce."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from verify.base.errors import Unsupported
from verify.ir.affine import AffineExpr, AffineMap
from verify.semantics.execution import Execution
from verify.semantics.loop_nest import LoopNest
from verify.semantics.reductions import Reduction
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor, opaque_lane
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, all_of, integer, ite, unknown_int


def _is_positive(expression: AffineExpr) -> bool:
    return bool(expression.is_constant & (expression.number > 0))


def _is_monotone(expression: AffineExpr) -> bool:
    """Whether its extremes lie at the first and the last iteration."""
    compounds = (part for part in expression.parts() if part.operator not in ("", "+"))
    return all(part.operator != "mod" and _is_positive(part.operands[1]) for part in compounds)


def _has_plain_divisors(map_: AffineMap) -> bool:
    quotients = (part for result in map_.results for part in result.parts() if part.operator not in ("", "+", "*"))
    return all(_is_positive(part.operands[1]) for part in quotients)


def _loops_of(map_: AffineMap) -> dict[int, int]:
    """For each loop that indexes an axis alone, that axis."""
    return {result.dim.concrete(): axis for axis, result in enumerate(map_.results) if result.is_dim}


class _KnownNest:
    def __init__(self, run: Execution, nest: LoopNest) -> None:
        self._run, self._nest, self._ranges = run, nest, nest.ranges
        outputs, fixed = nest.outputs, [_loops_of(output.map) for output in nest.outputs]
        self._fixed = fixed
        self._reduced = [
            [loop for loop, size in enumerate(nest.ranges) if loop not in own and (size != 1).is_possible]
            for own in fixed
        ]
        self._together = [[n for n, other in enumerate(outputs) if other.map == output.map] for output in outputs]
        if not all(_has_plain_divisors(access.map) for access in (*nest.inputs, *outputs)):
            raise Unsupported(f"the indexing maps of {nest.op.name}")
        if any(nest.parallel[loop] for loops in self._reduced for loop in loops):
            raise Unsupported("a parallel loop that writes one element several times")
        if any(self._reduced[number] and len(self._together[number]) < len(outputs) for number in nest.carried):
            raise Unsupported("a reduction beside an output with another map")

    def _at_some_iteration(self, test: Callable[[Sequence[Int]], Bool]) -> Bool:
        space = Shape.of(self._ranges)
        return space.any_position(lambda position: test(position.coordinates_in(space)))

    def _is_out_of_bounds(self, result: AffineExpr, size: Int) -> Bool:
        def outside(indices: Sequence[Int]) -> Bool:
            return ~result.evaluate(indices).indexes(size)

        if not _is_monotone(result):
            return self._at_some_iteration(outside)
        ends = outside([ZERO] * len(self._ranges)) | outside([size - 1 for size in self._ranges])
        return all_of(size > 0 for size in self._ranges) & ends

    def _body_may_be_undefined(self) -> bool:
        """Told from an opaque iteration, which spares most bodies a walk over all of them."""
        indices = [unknown_int(Key("probe", argument=str(n)), role=Role.INTERNAL) for n in range(len(self._ranges))]
        accesses = enumerate((*self._nest.inputs, *self._nest.outputs))
        lanes = {n: opaque_lane(Key("probe", f"operand {n}"), each.element.width) for n, each in accesses}
        undefined, old = self._nest.step(indices, lanes)[0], list(lanes.values())[len(self._nest.inputs) :]
        partial_results = (lane for lane, loops in zip(old, self._reduced, strict=True) if loops)
        if any(
            undefined.term.support & (lane.bits.raw.term.support | lane.poison.term.support) for lane in partial_results
        ):
            raise Unsupported("a reduction whose body may be undefined for some partial results")
        return undefined.is_possible

    def note_hazards(self) -> None:
        for access in (*self._nest.inputs, *self._nest.outputs):
            for axis, result in enumerate(access.map.results):
                if not result.is_dim:
                    outside = self._is_out_of_bounds(result, access.tensor.shape.size(axis))
                    self._run.undefined_if(outside, "an iteration is out of bounds")
        if self._body_may_be_undefined():
            undefined = self._at_some_iteration(lambda indices: self._nest.step(indices, {})[0])
            self._run.undefined_if(undefined, "an iteration is undefined")

    def element(self, number: int, position: Position) -> Lane:
        outputs, reduced, together = self._nest.outputs, self._reduced[number], self._together[number]
        coordinates = position.coordinates_in(outputs[number].tensor.shape)
        fixed = {loop: coordinates[axis] for loop, axis in self._fixed[number].items()}

        def update(point: Sequence[Int], old: Sequence[Lane] = ()) -> list[Lane]:
            known = fixed | dict(zip(reduced, point, strict=True))
            indices = [known.get(loop, ZERO) for loop in range(len(self._ranges))]
            written = zip(outputs[number].map.results, coordinates, strict=False)
            writes = all_of(result.evaluate(indices) == at for result, at in written)
            carried = {len(self._nest.inputs) + other: lane for other, lane in zip(together, old, strict=False)}
            yielded = self._nest.step(indices, carried)[1]
            new = [yielded[other].only for other in together]
            if writes.is_constant and writes:
                return new
            return [ite(writes, a, b) for a, b in zip(new, old or start(), strict=True)]

        def start() -> list[Lane]:
            return [outputs[other].tensor.at(position) for other in together]

        if not reduced:
            return update([])[together.index(number)]
        elements = [outputs[other].element for other in together]
        reduction = Reduction([self._ranges[loop] for loop in reduced], elements, start(), update)
        return self._run.reduced(self._nest.op, [integer(together[0]), *coordinates], reduction)[together.index(number)]


def by_element(run: Execution, nest: LoopNest) -> list[Tensor]:
    known = _KnownNest(run, nest)
    known.note_hazards()
    return [Tensor(output.tensor.shape, partial(known.element, number)) for number, output in enumerate(nest.outputs)]
