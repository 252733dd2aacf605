"""Loads and stores whose lanes go to places that depend on other vectors: gathers, scatters and packed rows."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import add, sub

from attrs import evolve

from verify.base.releases import MAIN, UP_TO_22, Release, release_in, up_to
from verify.base.restrictions import Restriction
from verify.base.small_vector import SmallVector
from verify.dialects.tensor.creation import arbitrary_contents
from verify.dialects.vector.axes import Axis, axes_of, lengths_of, same_sizes
from verify.dialects.vector.base import Maskable, Masking, Point, either, is_set, lane_at, restrict, vector_of
from verify.dialects.vector.loads import Aligned, Contiguous
from verify.dialects.vector.windows import deciding_mask, is_uniform, some_lane
from verify.ir.schema import Arity, AttributeSchema, OpSchema, ValueSchema
from verify.ir.ssa import Value
from verify.ir.types import INDEX
from verify.semantics.accesses import Reach
from verify.semantics.execution import Execution
from verify.semantics.reductions import Reduction, unrolled
from verify.semantics.strides import contains
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import FALSE, Bool, Int, all_of, exists, integer, ite
from verify.smt.terms.words import Word

_MAX_WRITTEN_OUT = 64
_NO_LANE = integer(-1)
_WHOLE_MASK = Restriction("packed rows", "with a mask of their shape", "a mask of another shape has no meaning")
_OWN_RESULT = Restriction("scatters", "that give their tensor's type", "a scatter with another result has no meaning")
_HAS_AXIS = Restriction("gathers and scatters", "of a base with an axis", "a base of rank 0 has no axis to index")


class _Scattered(Aligned):
    def folded(self, run: Execution, where: Point, count: Int, start: Int, step: Callable[[Int, Int], Int]) -> Int:
        """A number that `step` updates for each index below `count`. `where` starts with which of its numbers."""

        def updated(index: Point, state: Sequence[Lane]) -> list[Lane]:
            return [Lane(Word.of(64, step(index[0], state[0].bits.signed)))]

        reduction = Reduction([count], [INDEX.element], [Lane(Word.of(64, start))], updated)
        is_short = count.is_constant and count <= _MAX_WRITTEN_OUT
        return (unrolled(reduction) if is_short else run.reduced(self, where, reduction))[0].bits.signed

    def note_bounds(self, run: Execution, sizes: Sequence[Int], reach: Reach) -> None:
        def is_outside(lane: Point) -> Bool:
            is_active, place = reach.place(lane)
            return is_active & ~contains(sizes, place)

        run.undefined_if(some_lane(reach.shape, is_outside), f"{self.name} is out of bounds")


class _Indexed(_Scattered):
    """Each lane adds its own index, which has a sign, to the last of the offsets."""

    @classmethod
    def define(cls, schemas: Mapping[Release, OpSchema]) -> None:
        """`indices` is the offsets up to release 21, and the vector after it. No getter may take one for the other."""

        def renamed(part: ValueSchema | AttributeSchema) -> ValueSchema | AttributeSchema:
            if not isinstance(part, ValueSchema) or part.name != "indices":
                return part
            return evolve(part, name="offsets" if part.arity is Arity.VARIADIC else "index_vec")

        super().define({key: evolve(own, arguments=(*map(renamed, own.arguments),)) for key, own in schemas.items()})

    @classmethod
    def aliases(cls) -> Mapping[str, str]:
        return {"indices": "offsets" if release_in(up_to(21)) else "index_vec"}

    @property
    def start(self) -> SmallVector[Value]:
        offsets: SmallVector[Value] = self.offsets
        return offsets

    def verify(self) -> None:
        super().verify()
        fits = same_sizes(axes_of(self.index_vec.type), axes_of(self.vector_type))
        self.expect(fits, "needs an index for each lane", lambda: self.index_vec.type)

    def check_meaning(self) -> None:
        super().check_meaning()
        restrict(_HAS_AXIS, self.base.type.dims.length > 0)

    def reach(self, run: Execution, masks: Sequence[Value] = ()) -> Reach:
        (sizes, start), shape = self.located(run), Shape.of(lengths_of(self.vector_type))
        indices, deciding = run[self.index_vec], [deciding_mask(run, mask) for mask in (self.mask, *masks)]
        self.match_lengths(run, axes_of(self.index_vec.type), axes_of(self.vector_type))

        def place(lane: Point) -> tuple[Bool, Point]:
            is_active = all_of(is_set(lane_at(mask, lane)) for mask in deciding)
            return is_active, [*start[:-1], start[-1] + lane_at(indices, lane).bits.signed]

        def inverse(own: Point) -> tuple[Bool, Point]:
            def step(offset: Int, found: Int) -> Int:
                is_active, goes_to = place(Position(offset=offset).coordinates_in(shape))
                return ite(is_active & (goes_to[-1] == own[-1]), offset, found)

            first = [ZERO] * len(shape.exact_sizes())
            if any(is_uniform(mask) and not is_set(lane_at(mask, first)) for mask in deciding):
                return FALSE, first
            found = self.folded(run, [ZERO, own[-1]], shape.count, _NO_LANE, step)
            in_row = all_of(a == b for a, b in zip(own[:-1], start, strict=False))
            return in_row & (found >= 0), Position(offset=found.max(0)).coordinates_in(shape)

        is_poison = some_lane(shape, lambda lane: place(lane)[0] & lane_at(indices, lane).poison)
        run.undefined_if(is_poison, "an index or size is poison")
        self.note_bounds(run, sizes, reach := Reach(shape, place, inverse))
        return reach


class GatherOp(_Indexed, Maskable):
    """Reads an element for each lane that its mask sets. The others come from `pass_thru`."""

    name = "vector.gather"

    def mask_axes(self) -> list[Axis]:
        return axes_of(self.index_vec.type)

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        if masking is None:
            return self.execute(run)
        self.match_lengths(run, axes_of(self.mask.type), axes_of(self.type))
        [loaded], zero = self.loaded(run, self.reach(run, [masking.op.mask])), Word.of(self.type.element.width, 0)
        picked = arbitrary_contents(run, self, loaded.shape)

        def lane(point: Point) -> Lane:
            """One that is masked off is "left unmodified" by the description, and is zero in the lowering."""
            is_kept = is_set(lane_at(masking.mask, point)) | (lane_at(picked, point).bits.signed != 0)
            return either(is_kept, lambda: lane_at(loaded, point), lambda: Lane(zero))

        return [vector_of(self.type, lane)]


class ScatterOp(_Indexed):
    """Writes each lane that its mask sets. It is undefined if two of those have one index."""

    name, writes = "vector.scatter", True

    def check_meaning(self) -> None:
        super().check_meaning()
        restrict(_OWN_RESULT, self.gives_its_base)

    def reach(self, run: Execution, masks: Sequence[Value] = ()) -> Reach:
        reach = super().reach(run, masks)

        def at(offset: Int) -> tuple[Bool, Int]:
            is_active, place = reach.place(Position(offset=offset).coordinates_in(reach.shape))
            return is_active, place[-1]

        def collide(a: Int, b: Int) -> Bool:
            (first, here), (second, there) = at(a), at(b)
            return first & second & (here == there)

        repeats = exists(Domain.LANE, reach.shape.count, lambda a: exists(Domain.LANE, a, partial(collide, a)))
        run.undefined_if(repeats, f"the indices of {self.name} repeat")
        return reach


class _Packed(_Scattered, Contiguous):
    """In each row, the lanes that its mask sets go to neighbouring elements."""

    def verify(self) -> None:
        mask, vector = self.mask.type, self.vector_type
        fits = ite(release_in(UP_TO_22), mask.dims.at(0) == vector.dims.at(0), mask.has_same_shape(vector))
        self.expect(mask.is_vector & fits, "needs a mask of its vector's shape", lambda: mask)
        self.expect(release_in((19, MAIN)) | ~mask.has_scalable_axis, "needs a mask that is not scalable")
        super().verify()

    def check_meaning(self) -> None:
        super().check_meaning()
        restrict(_WHOLE_MASK, self.mask.type.has_same_shape(self.vector_type))

    def reach(self, run: Execution) -> Reach:
        (sizes, start), lengths = self.located(run), lengths_of(self.vector_type)
        mask, leading = deciding_mask(run, self.mask), len(sizes) - len(lengths)
        if is_uniform(mask):
            return self.window(run).reach(run, self.name, [self.mask])

        def set_before(row: Point, end: Int) -> Int:
            def step(index: Int, total: Int) -> Int:
                return total + ite((index < end) & is_set(lane_at(mask, [*row, index])), ONE, ZERO)

            return self.folded(run, [ZERO, *row, end], lengths[-1], ZERO, step)

        def place(lane: Point) -> tuple[Bool, Point]:
            steps = [*[ZERO] * leading, *lane[:-1], set_before(lane[:-1], lane[-1])]
            return is_set(lane_at(mask, lane)), list(map(add, start, steps))

        def inverse(own: Point) -> tuple[Bool, Point]:
            steps = list(map(sub, own, start))
            *row, wanted = steps[leading:]
            inside = all_of(step == 0 for step in steps[:leading]) & contains(lengths[:-1], row)
            if not inside.is_possible:
                return FALSE, steps[leading:]

            def step(index: Int, found: Int) -> Int:
                return ite(is_set(lane_at(mask, [*row, index])) & (set_before(row, index) == wanted), index, found)

            found = self.folded(run, [ONE, *row, wanted], lengths[-1], _NO_LANE, step)
            return inside & (found >= 0), [*row, found.max(0)]

        self.note_bounds(run, sizes, reach := Reach(Shape.of(lengths), place, inverse))
        return reach


class ExpandLoadOp(_Packed):
    """Spreads neighbouring elements over the lanes that its mask sets. The others come from `pass_thru`."""

    name = "vector.expandload"


class CompressStoreOp(_Packed):
    """Writes the lanes that its mask sets side by side."""

    name, writes = "vector.compressstore", True
