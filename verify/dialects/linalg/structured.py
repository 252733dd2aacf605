"""The meaning and the verifier of a structured op, given its indexing maps and its body. Either may be unknown."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import ClassVar

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import DYNAMIC, Int64, is_dynamic, is_static
from verify.base.releases import UP_TO_22, release_in
from verify.base.restrictions import Restriction
from verify.base.small_vector import SmallVector, pick
from verify.dialects.linalg.base import LinalgOp, argument_type
from verify.dialects.linalg.body import loops_read
from verify.dialects.linalg.buffers import delivered, elements_of, is_indexed, narrow_footprints
from verify.dialects.unknown_code import OpaqueOp
from verify.ir.affine import AffineMap
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.loop_nest import Access, LoopNest
from verify.semantics.loops import run_nest
from verify.semantics.tensors import ONE, SCALAR, ZERO, Lane, Tensor
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, assume, is_provable, ite, unconditionally
from verify.symbolic.validity import verify_new_ops

_RANKED_BUFFERS = Restriction("memrefs of linalg", "ranked", "an op of linalg on an unranked memref has no model")


def _indexed_rank(type_: Type) -> Int:
    return ite(is_indexed(type_), type_.dims.length, ZERO)


def _axes_indexed_by(map_: AffineMap, loop: int) -> list[Bool]:
    """For each result, whether it is just `loop`."""
    return [present & result.is_dim & (result.dim == loop) for present, result in map_.results.entries()]


class Structured(LinalgOp):
    """A loop nest that reads its inputs and updates its inits where its maps say."""

    init_names: ClassVar[tuple[str, ...]] = ("outputs",)
    is_special_case = True
    ignored: ClassVar[tuple[str, ...]] = ("doc", "library_call", "linalg.memoized_indexing_maps")

    def make_maps(self) -> list[AffineMap]:
        """One for each operand."""
        raise NotImplementedError

    @cached_property
    def maps(self) -> list[AffineMap]:
        return self.make_maps()

    @property
    def num_loops(self) -> Int64:
        return self.maps[-1].num_dims

    def is_parallel(self, loop: int) -> Bool:
        return any_of(_axes_indexed_by(self.maps[-1], loop))

    @property
    def _loop_slots(self) -> int:
        """Nests that a proof relates need as many, so with open types there is one for each loop that any may have."""
        state, loops = ir_context(), self.num_loops.value.simplified()
        return max(loops.concrete() if loops.is_constant else 0, state.max_rank * state.has_open_types)

    def _sizes_along_loops(self, size_of: Callable[[int, int], Int]) -> list[Int]:
        """Each loop takes the size of the first axis that it indexes alone. One that is not there takes 1."""
        ranges = [ONE] * self._loop_slots
        for number, map_ in reversed(list(enumerate(self.maps))):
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
        super().verify()
        operands, maps, loops = self.operands, self.maps, self.num_loops.value
        if loops > self._loop_slots:
            raise Unsupported(f"a new {self.name} has more loops than the bound on rank")
        self.expect(len(maps) == len(operands), "needs a map for each operand")
        for value, map_ in zip(operands, maps, strict=True):
            self.expect(release_in(UP_TO_22) | ~value.type.is_unranked_tensor, "needs tensors that are ranked")
            if self.is_on_buffers:
                _RANKED_BUFFERS.impose(~value.type.is_unranked)
            self.expect(
                (map_.num_dims.value == loops) & (not map_.num_symbols), "needs maps with a dimension for each loop"
            )
            self.expect(map_.results.length == _indexed_rank(value.type), "needs a map result for each axis")
        bounded = (
            (loops > loop).implies(any_of(any_of(_axes_indexed_by(map_, loop)) for map_ in maps))
            for loop in range(self._loop_slots)
        )
        self.expect(all_of(bounded) | (not operands), "needs each loop to index some axis alone")
        self._verify_static_sizes()
        # To build a body forks on each element type, and that of the matched op is valid for sure.
        if not (self.body is None and self.is_unknown_function and self.is_like_the_root):
            self._verify_body()

    def _verify_static_sizes(self) -> None:
        ranges = self._static_ranges
        static = all_of(is_static(Int64(size)) for size in ranges)
        first, last = [ZERO] * len(ranges), [size - 1 for size in ranges]
        for value, map_ in zip(self.operands, self.maps, strict=True):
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

    def body_operands(self) -> list[Value]:
        """Those of which the body is given an element."""
        return self.operands

    def _verify_body(self) -> None:
        body, inits = self.block, self.init_values
        if self.body is None:
            verify_new_ops(body.ops, body.yielded, {id(argument): TRUE for argument in body.arguments})
        self.expect(len(body.arguments) == len(self.body_operands()), "needs a block argument for each operand")
        for argument, value in zip(body.arguments, self.body_operands(), strict=True):
            self.expect(argument.type == argument_type(value.type), "needs block arguments of the element types")
        self.expect(len(body.yielded) == len(inits), "needs a yielded value for each output")
        for value, init in zip(body.yielded, inits, strict=True):
            self.expect(value.type == init.type.element_type, "needs to yield the outputs' element types")
        self.expect(loops_read(body) <= self.num_loops.value, "needs each loop whose index its body reads")

    def _ranges(self, run: Execution, tensors: Sequence[Tensor]) -> list[Int]:
        found = self._sizes_along_loops(lambda number, axis: tensors[number].shape.size(axis))
        # A static range and a run-time one come from the same axis. Saying so spares the solver from finding out.
        found = [ite(static >= 0, ZERO, size) for static, size in zip(self._static_ranges, found, strict=True)]
        pairs = zip(self._static_ranges, self._named("dynamic_range", found, 0), strict=True)
        ranges = [ite(static >= 0, static.max(0), dynamic) for static, dynamic in pairs]
        sizes = [
            [
                (loop, indexed, tensor.shape.size(axis))
                for loop in range(len(ranges))
                for axis, indexed in enumerate(_axes_indexed_by(map_, loop))
                if indexed.is_possible
            ]
            for tensor, map_ in zip(tensors, self.maps, strict=True)
        ]
        for loop, indexed, size in chain(*sizes):
            # They must all agree, so a loop may take any that is constant.
            if indexed.is_constant and size.is_constant and not ranges[loop].is_constant:
                ranges[loop] = size
        for value, own in zip(self.operands, sizes, strict=True):
            differs = any_of(indexed & (size != ranges[loop]) for loop, indexed, size in own)
            run.undefined_if(
                differs.shown_as(f"differs_from_loop_ranges({value.name})"), "the operands differ in size along a loop"
            )
        return ranges

    def execute(self, run: Execution) -> list[Tensor]:
        if self.is_unknown_function:
            return self.run_as_unknown_function(run)
        operands, body, inputs = self.operands, self.block, len(self.input_values)
        run.note_outputs(body, self.init_values)
        noted = len(run.footprints or ())
        accesses = [
            Access(elements_of(run, value), map_, value.type.element)
            for value, map_ in zip(operands, self.maps, strict=True)
        ]
        ranges = self._ranges(run, [access.tensor for access in accesses])

        def argument(number: int, indices: Sequence[Int]) -> Tensor:
            access = accesses[number]
            element = Tensor(SCALAR, lambda _: access.tensor.at(access.position(indices)))
            return ite(is_indexed(operands[number].type), element, access.tensor)

        def step(indices: Sequence[Int], given: Mapping[int, Lane]) -> tuple[Bool, list[Tensor]]:
            arguments = [Tensor.scalar(given[n]) if n in given else argument(n, indices) for n in range(len(operands))]
            varying = [index for index, size in zip(indices, ranges, strict=True) if (size != 1).is_possible]
            return run.enter(body, arguments, indices, varying)

        used = {id(value) for _, value in body.uses()}
        carried = [number for number, old in enumerate(body.arguments.slots()[inputs:]) if id(old) in used]
        is_known = not any(isinstance(op, OpaqueOp) for op in body.ops)
        parallel = list(map(self.is_parallel, range(len(ranges))))
        nest = LoopNest(self, ranges, parallel, accesses[:inputs], accesses[inputs:], step, carried, is_known)
        if not self.effects:
            return run_nest(run, nest)

        def is_in_step(a: int, b: int) -> bool:
            own = self.maps[b]
            return bool(
                (self.maps[a] == own)
                & all_of(
                    any_of(_axes_indexed_by(own, n)) | (size.is_constant and bool(size == 1))
                    for n, size in enumerate(ranges)
                )
            )

        results = delivered(run, self.inputs_read(), self.init_values, run_nest(run, nest), is_in_step)
        narrow_footprints(run, noted, [*self.inputs_read(), *self.init_values], nest)
        return results
