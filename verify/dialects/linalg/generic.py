"""`linalg.generic`, on tensors and scalars."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self

from verify.asm.printer import Printer, joined, types_of
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import DYNAMIC, Int64, is_dynamic, is_static
from verify.base.releases import UP_TO_22, release_in
from verify.base.small_vector import SmallVector, pick
from verify.dialects.linalg.body import arbitrary_body, loops_read, only_yields
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.dialects.linalg.loops import LoopNest, run_nest
from verify.ir.affine import AffineMap
from verify.ir.blocks import Block
from verify.ir.operation import Field, Operation, attribute, operand, region
from verify.ir.types import Container, Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, SCALAR, ZERO, Lane, Position, Tensor
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import (
    FALSE,
    Bool,
    Int,
    all_of,
    any_of,
    assume,
    boolean,
    is_provable,
    ite,
    unconditionally,
    unknown_int,
)
from verify.symbolic.source import Fresh

_INPUT_COUNTS, _OUTPUT_COUNTS = (1, 2, 3, 0), (1, 2, 0)


def _argument_type(type_: Type) -> Type:
    """Only a ranked tensor is indexed. Anything else reaches the body whole."""
    return ite(type_.is_ranked_tensor, type_.element_type, type_)


def _indexed_rank(type_: Type) -> Int:
    return ite(type_.is_ranked_tensor, type_.dims.length, ZERO)


def _axes_indexed_by(map_: AffineMap, loop: int) -> list[Bool]:
    """For each result, whether it is just `loop`."""
    return [present & result.is_dim & (result.dim == loop) for present, result in map_.results.entries()]


class GenericOp(Operation):
    name = "linalg.generic"
    init_names = ("outputs",)
    inputs: Field[SmallVector[Value]] = operand()
    outputs: Field[SmallVector[Value]] = operand()
    indexing_maps: Field[SmallVector[AffineMap]] = attribute()
    iterator_types: Field[SmallVector[Bool]] = attribute()
    """For each loop, whether it is a reduction."""
    body: Field[Block] = region()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        state = ir_context()
        note_no_memrefs(fresh)
        state.bounds["operands"] = f"up to {max(_INPUT_COUNTS)} inputs and {max(_OUTPUT_COUNTS)} outputs"
        state.bounds["body"] = "any without side effects"
        state.bounds["loops"] = f"0 to {state.max_rank}"
        outputs = [
            fresh.value(f"out{i}", fresh.low_rank_type(f"out{i}", container=Container.RANKED_TENSOR))
            for i in range(fresh.choice("outputs", _OUTPUT_COUNTS))
        ]
        inputs = [
            fresh.value(f"in{i}", fresh.low_rank_type(f"in{i}")) for i in range(fresh.choice("inputs", _INPUT_COUNTS))
        ]
        loops = unknown_int(f"{fresh.prefix}loops", role=Role.RANK, low=0, high=state.max_rank)
        names = [value.name.removeprefix(fresh.prefix) for value in inputs + outputs]
        types = [_argument_type(value.type) for value in inputs + outputs]
        return cls(
            [output.type for output in outputs],
            inputs=inputs,
            outputs=outputs,
            indexing_maps=[AffineMap.unknown(fresh, f"map({name})", loops) for name in names],
            iterator_types=SmallVector.generated(loops, lambda loop: fresh.flag("reduction", loop)),
            body=arbitrary_body(fresh, types, len(outputs), Int64(loops)),
        )

    @classmethod
    def build(
        cls,
        result_types: Iterable[Type],
        inputs: Iterable[Value],
        outputs: Iterable[Value],
        indexing_maps: Iterable[AffineMap],
        iterator_types: Iterable[Any],
        body: Block,
    ) -> Self:
        """The new op gets a copy of `body`."""
        return cls(
            list(result_types),
            inputs=list(inputs),
            outputs=list(outputs),
            indexing_maps=list(indexing_maps),
            iterator_types=SmallVector(iterator_types),
            body=body.clone(),
        )

    @property
    def operands(self) -> list[Value]:
        return [*self.inputs, *self.outputs]

    @property
    def result_types(self) -> list[Type]:
        return [result.type for result in self.results]

    @property
    def num_loops(self) -> Int64:
        return self.iterator_types.size

    @property
    def has_pure_tensor_semantics(self) -> Bool:
        return any_of(value.type.is_tensor for value in self.operands)

    @property
    def is_single_input_output(self) -> Bool:
        return boolean(len(self.inputs) == len(self.outputs) == 1)

    @property
    def is_single_yield_op(self) -> Bool:
        """The body only yields the element of the one input."""
        if not self.is_single_input_output:
            return FALSE
        return only_yields(self.body) & (bool(self.body.ops) or self.body.yielded[0] is self.body.arguments[0])

    @property
    def is_all_parallel_loops(self) -> Bool:
        return self.iterator_types.all(lambda is_reduction: ~is_reduction)

    def _sizes_along_loops(self, size_of: Callable[[int, int], Int]) -> list[Int]:
        """Each loop takes the size of the first axis that it indexes alone. One that is not there takes 1."""
        ranges = [ONE] * ir_context().max_rank
        for number, map_ in reversed(list(enumerate(self.indexing_maps))):
            for loop, later in enumerate(ranges):
                axes, size = _axes_indexed_by(map_, loop), ONE
                for axis in reversed(range(len(axes))):
                    size = ite(axes[axis], size_of(number, axis), size)
                ranges[loop] = ite(any_of(axes), size, later)
        return self._padded(ranges)

    def _padded(self, ranges: Sequence[Int]) -> list[Int]:
        return [ite(self.num_loops > loop, size, ONE) for loop, size in enumerate(ranges)]

    def _named(self, name: str, ranges: Sequence[Int], low: int) -> list[Int]:
        return self._padded(ir_context().named(name, ranges, low))

    @cached_property
    def _static_ranges(self) -> list[Int]:
        operands = self.operands
        ranges = self._sizes_along_loops(lambda number, axis: operands[number].type.dims.at(axis).value)
        with unconditionally():
            return self._named("static_range", ranges, DYNAMIC)

    @property
    def static_loop_ranges(self) -> SmallVector[Int64]:
        # Proved once, this spares each later proof from looking at all the operands.
        if is_provable(static := all_of(size >= 0 for size in self._static_ranges)):
            assume(static)
        return SmallVector.prefix(self.num_loops.value, map(Int64, self._static_ranges))

    def verify(self) -> None:
        operands, maps, loops = self.operands, list(self.indexing_maps), self.num_loops.value
        if loops > ir_context().max_rank:
            raise Unsupported("a new linalg.generic has more loops than the bound on rank")
        self.expect(all_of(value.type.is_ranked_tensor for value in self.outputs), "needs ranked tensors as outputs")
        self.expect(len(self.results) == len(self.outputs), "needs a result for each output")
        for result, output in zip(self.results, self.outputs, strict=True):
            self.expect(result.type == output.type, "needs results of its outputs' types", lambda: result.type)
        self.expect(all_of(~value.type.is_memref for value in operands), "needs tensors or memrefs, not both")
        self.expect(self.has_pure_tensor_semantics | (not operands), "needs a tensor among its operands")
        self.expect(len(maps) == len(operands), "needs a map for each operand")
        for value, map_ in zip(operands, maps, strict=True):
            self.expect(release_in(UP_TO_22) | ~value.type.is_unranked_tensor, "needs tensors that are ranked")
            self.expect(map_.num_dims.value == loops, "needs maps with a dimension for each loop")
            self.expect(map_.results.length == _indexed_rank(value.type), "needs a map result for each axis")
        bounded = (
            (loops > loop).implies(any_of(any_of(_axes_indexed_by(map_, loop)) for map_ in maps))
            for loop in range(ir_context().max_rank)
        )
        self.expect(all_of(bounded) | (not operands), "needs each loop to index some axis alone")
        self._verify_static_sizes()
        self._verify_body()

    def _verify_static_sizes(self) -> None:
        ranges = self._static_ranges
        static = all_of(is_static(Int64(size)) for size in ranges)
        first, last = [ZERO] * len(ranges), [size - 1 for size in ranges]
        for value, map_ in zip(self.operands, self.indexing_maps, strict=True):
            fits = []
            for axis, (present, result) in enumerate(map_.results.entries()):
                dim, start, end = (
                    value.type.dims.at(axis),
                    result.evaluate_if_not_dim(first),
                    result.evaluate_if_not_dim(last),
                )
                whole = pick(ranges, result.dim, ONE) == dim.value
                inside = ite(result.is_dim, whole, start.indexes(dim.value) & end.indexes(dim.value))
                fits.append(~present | is_dynamic(dim) | (dim == 0) | inside)
            self.expect(static.implies(all_of(fits)), "needs static sizes that fit its loops", lambda: value.type)

    def _verify_body(self) -> None:
        body = self.body
        self.expect(len(body.arguments) == len(self.operands), "needs a block argument for each operand")
        for argument, value in zip(body.arguments, self.operands, strict=True):
            self.expect(argument.type == _argument_type(value.type), "needs block arguments of the element types")
        self.expect(len(body.yielded) == len(self.outputs), "needs a yielded value for each output")
        for value, output in zip(body.yielded, self.outputs, strict=True):
            self.expect(value.type == output.type.element_type, "needs to yield the outputs' element types")
        self.expect(loops_read(body) <= self.num_loops.value, "needs each loop whose index its body reads")

    def execute(self, run: Execution) -> list[Tensor]:
        operands, maps, inputs = self.operands, list(self.indexing_maps), len(self.inputs)
        tensors = [run[value] for value in operands]
        found = self._sizes_along_loops(lambda number, axis: tensors[number].shape.size(axis))
        # A static range and a run-time one come from the same axis. Saying so spares the solver from finding out.
        found = [ite(static >= 0, ZERO, size) for static, size in zip(self._static_ranges, found, strict=True)]
        pairs = zip(self._static_ranges, self._named("dynamic_range", found, 0), strict=True)
        ranges = [ite(static >= 0, static.max(0), dynamic) for static, dynamic in pairs]
        for value, tensor, map_ in zip(operands, tensors, maps, strict=True):
            differs = any_of(
                indexed & (tensor.shape.size(axis) != size)
                for loop, size in enumerate(ranges)
                for axis, indexed in enumerate(_axes_indexed_by(map_, loop))
            )
            differs = differs.shown_as(f"differs_from_loop_ranges({value.name})")
            run.undefined_if(differs, "the operands of linalg.generic differ in size along a loop")

        def position(number: int, indices: Sequence[Int]) -> Position:
            return Position(coordinates=[result.evaluate(indices) for result in maps[number].results.slots()])

        def out_of_bounds(indices: Sequence[Int]) -> Bool:
            return any_of(
                present & ~result.is_dim & ~result.evaluate_if_not_dim(indices).indexes(tensor.shape.size(axis))
                for tensor, map_ in zip(tensors, maps, strict=True)
                for axis, (present, result) in enumerate(map_.results.entries())
            )

        def offsets(indices: Sequence[Int]) -> list[Int]:
            return [position(number, indices).offset_in(tensors[number].shape) for number in range(inputs, len(maps))]

        def argument(number: int, indices: Sequence[Int]) -> Tensor:
            element = Tensor(SCALAR, lambda _: tensors[number].at(position(number, indices)))
            return ite(operands[number].type.is_ranked_tensor, element, tensors[number])

        def body(indices: Sequence[Int], old: list[Lane]) -> tuple[Bool, list[Lane]]:
            arguments = [argument(number, indices) for number in range(inputs)] + [*map(Tensor.scalar, old)]
            undefined, yielded = run.enter(self.body, arguments, indices)
            return undefined, [tensor.only for tensor in yielded]

        parallel = [present & ~is_reduction for present, is_reduction in self.iterator_types.entries()]
        parallel += [FALSE] * (len(ranges) - len(parallel))
        return run_nest(run, LoopNest(self.label, ranges, parallel, tensors[inputs:], out_of_bounds, offsets, body))

    def print(self, printer: Printer) -> str:
        kinds = joined('"reduction"' if kind else '"parallel"' for kind in self.iterator_types)
        lists = "".join(
            f" {keyword}({printer.typed(values)})"
            for keyword, values in (("ins", self.inputs), ("outs", self.outputs))
            if values
        )
        # Without operands, the parser would take the region for a dictionary of attributes.
        lists = lists or " {}"
        results = f" -> ({types_of(self.results)})" if self.results else ""
        return (
            f"{self.name} {{\n    indexing_maps = [{joined(self.indexing_maps)}],\n    iterator_types = [{kinds}]}}\n"
            f"   {lists} {printer.block(self.body, 'linalg.yield')}{results}"
        )
