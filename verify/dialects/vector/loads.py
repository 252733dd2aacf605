"""Loads and stores of neighbouring elements of a memref."""

from __future__ import annotations

from functools import partial

from verify.base.int64 import is_dynamic
from verify.base.releases import UP_TO_22, release_in, since, up_to
from verify.base.restrictions import Restriction
from verify.definition.fields import Unmodelled
from verify.dialects.vector.access import Access
from verify.dialects.vector.axes import UNIT, axes_of, lengths_of, same_sizes
from verify.dialects.vector.base import Point, either, lane_at, restrict, vector_of
from verify.dialects.vector.windows import Window
from verify.semantics.accesses import Reach
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import all_of

_LOW_RANK = Restriction(
    "loads and stores",
    "of no more axes than their memref has",
    "a load or a store of more axes than its memref has is not described",
)


class Aligned(Access):
    """It may promise an alignment in bytes, of which the model of memory knows nothing."""

    alignment = Unmodelled("alignment")

    def verify(self) -> None:
        vector = self.vector_type
        self.base.type.element_type.restrict_nesting()
        self.expect(vector.element.equals(self.base.type.element), "needs a vector of its base's element type")
        super().verify()
        if (layout := self.base.type.layout) is not None:
            is_forward = layout.strides.all(lambda stride: is_dynamic(stride) | (stride >= 0))
            self.expect(release_in(UP_TO_22) | is_forward, "needs strides that are not negative")
        if "mask" in self.fields:
            self.expect(self.mask.type.is_vector, "needs a vector as its mask")
            fits = same_sizes(axes_of(self.mask.type), axes_of(vector))
            self.expect(fits, "needs a mask of its vector's shape", lambda: self.mask.type)
        if "pass_thru" in self.fields:
            self.expect(self.pass_thru.type == vector, "needs a pass_thru of its result's type")

    def loaded(self, run: Execution, reach: Reach) -> list[Tensor]:
        """For a `reach` with the lanes of its vector."""
        read, other = self.reader(run, reach), run[self.pass_thru] if "pass_thru" in self.fields else None

        def lane(point: Point) -> Lane:
            if other is None:
                return read(point)
            return either(reach.place(point)[0], lambda: read(point), lambda: lane_at(other, point))

        return [vector_of(self.type, lane)]

    def reach(self, run: Execution) -> Reach:
        raise NotImplementedError

    def execute(self, run: Execution) -> list[Tensor]:
        if "mask" in self.fields:
            self.match_lengths(run, axes_of(self.mask.type), axes_of(self.vector_type))
        if self.writes:
            return self.write(run, self.reach(run), partial(lane_at, run[self.value_to_store]))
        return self.loaded(run, self.reach(run))


class Contiguous(Aligned):
    """Its vector runs along the last axes of its memref."""

    def verify(self) -> None:
        super().verify()
        base = self.base.type
        if base.layout is not None and base.layout.strides:
            is_one_lane = all_of(axis.equals(UNIT) for axis in axes_of(self.vector_type)) & release_in(since(20))
            is_exempt = is_one_lane | (release_in(UP_TO_22) & ("mask" in self.fields))
            self.expect(is_exempt | (base.layout.strides.back() == 1), "needs a last stride of 1", lambda: base)

    def check_meaning(self) -> None:
        super().check_meaning()
        restrict(_LOW_RANK, self.vector_type.dims.length <= self.base.type.dims.length)

    def window(self, run: Execution) -> Window:
        (sizes, start), lengths = self.located(run), lengths_of(self.vector_type)
        return Window(sizes, start, dict(enumerate(lengths, len(sizes) - len(lengths))))

    def reach(self, run: Execution) -> Reach:
        return self.window(run).reach(run, self.name, [self.mask] if "mask" in self.fields else [])


class _Unmasked(Contiguous):
    def verify(self) -> None:
        base, vector = self.base.type, self.vector_type
        self.expect(release_in(up_to(20)) | (vector.dims.length <= base.dims.length), "needs a memref of enough axes")
        super().verify()


class LoadOp(_Unmasked):
    """A block of a memref."""

    name = "vector.load"


class StoreOp(_Unmasked):
    """Writes a block of a memref."""

    name, writes = "vector.store", True


class MaskedLoadOp(Contiguous):
    """A block of a memref. A lane that is masked off is not read, and comes from `pass_thru`."""

    name = "vector.maskedload"


class MaskedStoreOp(Contiguous):
    """Writes the lanes that its mask sets to a block of a memref."""

    name, writes = "vector.maskedstore", True
