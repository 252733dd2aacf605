"""Ops that read or set the sizes, strides and offset of a view, and touch no element."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from verify.asm.printer import Printer
from verify.base.int64 import is_dynamic
from verify.base.releases import MAIN, release_in
from verify.base.small_vector import SmallVector
from verify.definition.draft import Draft
from verify.dialects.memref.base import MemRefOp
from verify.dialects.memref.views import View
from verify.dialects.tensor.slice_checks import statics_of
from verify.ir.types import INDEX, MemRefType, Type, cast
from verify.semantics.execution import Execution
from verify.semantics.memrefs import WHOLE, Backing, MemRef
from verify.semantics.strides import are_same_terms
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.values import Int, all_of, any_of, boolean
from verify.smt.terms.words import Word


def _index(number: Int, memref: MemRef) -> Tensor:
    return Tensor.scalar(Lane(Word.of(64, number), memref.is_poison))


class RankOp(MemRefOp):
    """The rank at run time."""

    name = "memref.rank"

    def execute(self, run: Execution) -> list[Tensor]:
        memref = run.memref(self.memref)
        return [_index(memref.shape.rank, memref)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.typed([self.memref])}"


class DimOp(MemRefOp):
    """The size of one axis at run time. It is undefined past the rank."""

    name = "memref.dim"

    def execute(self, run: Execution) -> list[Tensor]:
        memref, axis = run.memref(self.source), run.index(self.index)
        run.undefined_if(~axis.indexes(memref.shape.rank), "memref.dim is asked for an axis that is not there")
        return [_index(memref.shape.size(axis), memref)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names([self.source, self.index])} : {self.source.type}"


def _reinterpreted(memref: MemRef, sizes: Sequence[Int], offset: Int, strides: Sequence[Int]) -> MemRef:
    """Any view from the same pointer. One that is the buffer's own gets its coordinates back."""
    view = memref.viewed(sizes, memref.origin + offset, strides, None)

    def placed(backing: Backing) -> Backing:
        buffer = backing.buffer
        is_own = are_same_terms([view.offset, *sizes, *strides], [buffer.offset, *buffer.sizes, *buffer.strides])
        return evolve(backing, embedding=WHOLE) if is_own and buffer.has_coordinates else backing

    return evolve(view, backings=list(map(placed, view.backings)))


class ExtractStridedMetadataOp(MemRefOp):
    """The view of rank 0 at a memref's pointer, and then its offset, its sizes and its strides."""

    name = "memref.extract_strided_metadata"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.result_types = cls._result_types(draft.type("source"))

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        return cls._result_types(cast(MemRefType, fields["source"].type))

    @staticmethod
    def _result_types(source: Type) -> list[Type]:
        return [evolve(source, dims=SmallVector(), layout=None, name=""), *[INDEX] * (1 + 2 * len(source.dims))]

    def check_meaning(self) -> None:
        self.refuse_layouts_without_strides()

    def verify(self) -> None:
        types = SmallVector[Type](each.type for each in self.results)
        self.expect(types == self._result_types(self.source.type), "needs the result types that follow")

    def execute(self, run: Execution) -> list[Tensor]:
        memref = run.memref(self.source)
        # A fold reads the cast's numbers and the lowering the old ones, so such an input refutes neither.
        run.undefined_if(boolean(run.is_source and memref.has_two_layouts), "a cast has stated another layout")
        numbers = (memref.offset - memref.origin, *memref.sizes, *memref.strides)
        return [_reinterpreted(memref, [], ZERO, []), *(_index(number, memref) for number in numbers)]


class ReinterpretCastOp(View):
    """A view with any offset, sizes and strides. Only an access must stay within the allocation."""

    name = "memref.reinterpret_cast"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        rank = draft.result.dims.length
        draft.lengths = {"offsets": ONE, "sizes": rank, "strides": rank}

    def verify(self) -> None:
        super().verify()
        result, layout = self.type, self.type.strided_layout
        counted = all_of(entries.length == result.dims.length for entries in (self.sizes, self.strides))
        self.expect(counted & (self.offsets.length == 1), "needs one offset, and a size and a stride for each axis")
        given = [*statics_of(self.offsets), *statics_of(self.sizes)]
        self.expect(all_of(is_dynamic(each) | (each >= 0) for each in given), "needs no negative offset or size")
        pairs = zip([layout.offset, *result.dims, *layout.strides], [*given, *statics_of(self.strides)], strict=True)
        forgets, learns = ~release_in(MAIN), release_in(19)
        is_true = all_of((a == b) | (forgets & is_dynamic(a)) | (learns & is_dynamic(b)) for a, b in pairs)
        self.expect(is_true, "needs a type that agrees with its literals", lambda: result)

    def execute(self, run: Execution) -> list[Tensor]:
        [offset], sizes, strides = ([*map(run.index, each)] for each in (self.offsets, self.sizes, self.strides))
        run.undefined_if(any_of(size < 0 for size in sizes), f"{self.name} is given a negative size")
        source = run.memref(self.source)
        return [_reinterpreted(source, [size.max(0) for size in sizes], offset, strides)]

    def print(self, printer: Printer) -> str:
        offset, sizes, strides = map(printer.names, (self.offsets, self.sizes, self.strides))
        lists = f"offset: [{offset}], sizes: [{sizes}], strides: [{strides}]"
        return f"{self.name} {printer.name(self.source)} to {lists} : {self.source.type} to {self.type}"
