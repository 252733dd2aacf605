"""affine's loads and stores. Each is that of memref or of vector, at the results of a map."""

from __future__ import annotations

from verify.base.errors import Unsupported
from verify.definition.draft import Draft
from verify.dialects.affine.maps import index_lane, map_results, sketch_map
from verify.dialects.memref.access import expect_locality
from verify.dialects.memref.base import MemRefOp
from verify.ir.mixed import mixed
from verify.ir.types import Type
from verify.semantics.accesses import Reach, gather, load, scatter, store
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.memrefs import MemRef
from verify.semantics.strides import Coordinates, contains
from verify.semantics.tensors import ONE, ZERO, Tensor, unknown_shape
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of


class _Access(MemRefOp):
    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.results()
        sketch_map(draft, "indices", len(draft.type("memref").dims))

    def verify(self) -> None:
        map_ = self.map
        self.expect(map_.results.length == self.memref.type.dims.length, "needs a result of its map for each axis")
        self.expect(self.indices.size == map_.num_dims + map_.num_symbols, "needs an operand for each input of its map")

    def coordinates(self, run: Execution) -> list[Int]:
        lanes = map_results(run, self.map, [index_lane(run, mixed(index)) for index in self.indices])
        run.undefined_if(any_of(lane.poison for lane in lanes), "an index or size is poison")
        return [lane.bits.signed for lane in lanes]


class _OfOneElement(_Access):
    def expect_element(self, type_: Type) -> None:
        self.expect(type_ == self.memref.type.element_type, "needs a scalar of the element type", lambda: type_)


class LoadOp(_OfOneElement):
    """Reads one element."""

    name, effects = "affine.load", Effects.READS

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        if draft.fresh.given_type is None:
            draft.types["result"] = draft.fresh.same_type("result", draft.type("memref").element_type)
        super().sketch(draft)

    def verify(self) -> None:
        super().verify()
        self.expect_element(self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(load(run, run.memref(self.memref), self.coordinates(run)))]


class StoreOp(_OfOneElement):
    """Writes one element."""

    name, effects = "affine.store", Effects.WRITES

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.types["value"] = draft.fresh.same_type("value", draft.type("memref").element_type)
        super().sketch(draft)

    def verify(self) -> None:
        super().verify()
        self.expect_element(self.value.type)

    def execute(self, run: Execution) -> list[Tensor]:
        store(run, run.memref(self.memref), self.coordinates(run), run[self.value].only)
        return []


class PrefetchOp(_Access):
    """A hint. It does nothing, wherever it points."""

    name = "affine.prefetch"

    def verify(self) -> None:
        super().verify()
        expect_locality(self)

    def execute(self, run: Execution) -> list[Tensor]:
        return []


class _OfAVector(_Access):
    """The vector's axes are the memref's last. It is undefined unless each lane is in bounds."""

    @property
    def vector_type(self) -> Type:
        type_: Type = self.type if self.results else self.value.type
        return type_

    def check_meaning(self) -> None:
        if self.vector_type.dims.length > self.memref.type.dims.length:
            raise Unsupported(f"{self.name} of a vector that has more axes than its memref")

    def reach(self, run: Execution, memref: MemRef) -> Reach:
        self.check_meaning()
        start, shape = self.coordinates(run), unknown_shape(self.label, self.vector_type)
        leading = len(start) - len(self.vector_type.dims)
        sizes = [ONE] * leading + shape.exact_sizes()
        axes = zip(start, sizes, memref.sizes, strict=True)
        run.undefined_if(
            ~all_of((at >= 0) & (at + size <= end) for at, size, end in axes), "an access is out of bounds"
        )

        def place(lane: Coordinates) -> tuple[Bool, Coordinates]:
            return TRUE, [at + step for at, step in zip(start, [*[ZERO] * leading, *lane], strict=True)]

        def inverse(coordinates: Coordinates) -> tuple[Bool, Coordinates]:
            steps = [coordinate - at for coordinate, at in zip(coordinates, start, strict=True)]
            return contains(sizes, steps), steps[leading:]

        return Reach(shape, place, inverse)


class VectorLoadOp(_OfAVector):
    """Reads a block of elements."""

    name, effects, same_element = "affine.vector_load", Effects.READS, ("result", "memref")

    def execute(self, run: Execution) -> list[Tensor]:
        memref = run.memref(self.memref)
        return [gather(run, memref, self.reach(run, memref))]


class VectorStoreOp(_OfAVector):
    """Writes a block of elements."""

    name, effects, same_element = "affine.vector_store", Effects.WRITES, ("value", "memref")

    def execute(self, run: Execution) -> list[Tensor]:
        memref = run.memref(self.memref)
        scatter(run, memref, run[self.value], self.reach(run, memref))
        return []
