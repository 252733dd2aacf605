"""`vector.transfer_read` and `vector.transfer_write`."""

from __future__ import annotations

from verify.base.faults import require
from verify.base.releases import release_in
from verify.definition.draft import RESULT, Draft
from verify.dialects.vector.access import Access
from verify.dialects.vector.axes import UNIT, Axis, axes_of, lengths_of, same_axes
from verify.dialects.vector.base import Maskable, Masking, Point, either, is_set, lane_at, vector_of
from verify.dialects.vector.windows import Window
from verify.semantics.accesses import Reach
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import all_of, ite


class _Transfer(Access, Maskable):
    """Each axis of its vector runs along the axis of the base that its map names. One that maps to 0 repeats."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        fresh, base = draft.fresh, draft.type("base")
        rank = len(draft.type("value_to_store" if cls.writes else RESULT, base.element).dims)
        draft.fields["permutation_map"] = fresh.affine_map("permutation_map", base.dims.length, rank)
        draft.fields["in_bounds"] = [fresh.flag(f"in_bounds[{axis}]") for axis in range(rank)]

    def _vector_axes(self) -> dict[int, int]:
        """For each axis of the base that it runs along, in their order, that of the vector. Forks."""
        results = enumerate(self.permutation_map.results)
        return dict(sorted((result.dim.concrete(), axis) for axis, result in results if result.is_dim))

    def mask_axes(self) -> list[Axis]:
        axes = axes_of(self.vector_type)
        return [axes[axis] for axis in self._vector_axes().values()] or ([] if release_in(19) else [UNIT])

    def verify(self) -> None:
        super().verify()
        require(self.base.type.element.width > 0, f"the verifier of {self.name} divides by the width of an element")
        map_, rank = self.permutation_map, len(self.vector_type.dims)
        fits = (map_.num_dims.value == self.base.type.dims.length) & (map_.results.length == rank)
        self.expect(fits & (not map_.num_symbols), "needs a map from the axes of its base to those of its vector")
        self.expect(self.in_bounds.length == rank, "needs an entry of in_bounds for each axis")
        results = list(map_.results)
        for axis, result in enumerate(results):
            is_new = result.is_dim & all_of(~other.is_dim | (other.dim != result.dim) for other in results[:axis])
            repeats = result.is_constant & (result.number == 0) & (not self.writes)
            self.expect(is_new | repeats, "needs a map to distinct dimensions", lambda: map_)
            self.expect(~repeats | self.in_bounds[axis] | ~release_in(19), "needs a broadcast to be in bounds")
        if self.mask is not None:
            self.expect(same_axes(axes_of(self.mask.type), self.mask_axes()), "needs a mask for the axes of its base")

    def reach(self, run: Execution, masking: Masking | None) -> Reach:
        axes, lengths = self._vector_axes(), lengths_of(self.vector_type)
        window = Window(
            *self.located(run),
            lengths={own: lengths[axis] for own, axis in axes.items()},
            may_run_over={own: ~self.in_bounds[axis] for own, axis in axes.items()},
        )
        masks = (self.mask, masking.op.mask if masking else None)
        return window.reach(run, self.name, [mask for mask in masks if mask is not None])


class TransferReadOp(_Transfer):
    """A block of a tensor or a memref. A lane that is masked off, or past an end, is the padding."""

    name = "vector.transfer_read"
    takes_passthru = True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        draft.types["padding"] = draft.fresh.same_type("padding", draft.type("base").element_type)

    def verify(self) -> None:
        super().verify()
        self.expect(self.padding.type == self.base.type.element_type, "needs a padding of the element type")

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        reach, axes, padding = self.reach(run, masking), self._vector_axes().values(), run[self.padding]
        read = self.reader(run, reach)

        def lane(point: Point) -> Lane:
            own = [point[axis] for axis in axes]
            padded = either(reach.place(own)[0], lambda: read(own), lambda: padding.only)
            if masking is None or masking.passthru is None:
                return padded
            return ite(is_set(lane_at(masking.mask, own)), padded, lane_at(masking.passthru, point))

        return [vector_of(self.type, lane)]


class TransferWriteOp(_Transfer):
    """Writes a vector to a block of a memref, or of a copy of a tensor. It skips the lanes that a read would pad."""

    name, destination_names = "vector.transfer_write", ("base",)
    writes = True

    def verify(self) -> None:
        super().verify()
        self.expect(self.gives_its_base, "needs a result for a tensor, of the same type")

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        vector, axes = run[self.value_to_store], list(self._vector_axes().values())
        order = [axes.index(axis) for axis in range(len(axes))]
        return self.write(run, self.reach(run, masking), lambda lane: lane_at(vector, [lane[own] for own in order]))
