"""Ops that give the view that they are given, under another type or with a promise."""

from __future__ import annotations

from attrs import evolve

from verify.asm.printer import Printer
from verify.base.int64 import Int64, is_dynamic
from verify.base.releases import MAIN, release_in, since
from verify.dialects.memref.base import MemRefOp, is_power_of_two
from verify.dialects.memref.views import View
from verify.ir.types import Type
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.execution import Execution
from verify.semantics.strides import are_same_terms
from verify.semantics.tensors import Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, Bool, Int, all_of, any_of, integer, unknown_bool

_POWERS = [1 << exponent for exponent in range(31)]


def _may_be_equal(a: Int64, b: Int64) -> Bool:
    return is_dynamic(a) | is_dynamic(b) | (a == b)


def are_cast_compatible(source: Type, result: Type) -> Bool:
    """`CastOp::areCastCompatible`, of two memrefs."""
    alike = source.element.equals(result.element) & (source.encoding == result.encoding)
    if source.is_unranked | result.is_unranked:
        return alike & ~(source.is_unranked & result.is_unranked)
    a, b = source.strided_layout, result.strided_layout
    axes = zip(source.dims, result.dims, a.strides, b.strides, strict=False)
    strides = all_of(_may_be_equal(x, y) | (release_in(MAIN) & ((m == 1) | (n == 1))) for m, n, x, y in axes)
    may_agree = strides & _may_be_equal(a.offset, b.offset) & (a.is_strided and b.is_strided)
    return alike & source.has_compatible_shape(result) & (may_agree | source.has_same_layout(result))


class _Cast(View):
    def execute(self, run: Execution) -> list[Tensor]:
        return [run.memref(self.source)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)} : {self.source.type} to {self.type}"


class CastOp(_Cast):
    """The same view, under a type that knows more or less of its sizes and its layout."""

    name = "memref.cast"

    def check_meaning(self) -> None:
        if self.source.type.is_unranked | self.type.is_unranked:
            super().check_meaning()

    def verify(self) -> None:
        source, result = self.source.type, self.type
        self.expect(are_cast_compatible(source, result), "needs compatible types", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        memref = run.memref(self.source)
        if run.mode.is_on_inputs and memref.fits(self.type):
            stated = memref.typed(self.type)
            if not are_same_terms([memref.offset, *memref.strides], [stated.offset, *stated.strides]):
                return [evolve(memref, has_two_layouts=True)]
        return [memref]


class MemorySpaceCastOp(_Cast):
    """The same view, since all memory spaces are taken to be one."""

    name = "memref.memory_space_cast"

    def verify(self) -> None:
        source, result = self.source.type, self.type
        is_alike = source.has_same_shape(result) & source.has_same_layout(result)
        self.expect(is_alike, "needs one shape and one layout", lambda: f"{source} to {result}")


class AssumeAlignmentOp(MemRefOp):
    """The same view, or poison if its buffer is not aligned."""

    name, releases = "memref.assume_alignment", since(21)

    def verify(self) -> None:
        self.expect(is_power_of_two(self.alignment), "needs an alignment that is a power of 2")

    def _lacks(self, run: Execution, buffer: Buffer, origin: Int, power: int) -> Bool:
        """An allocation promises only the alignment that it states. One that it has by luck is the same in a twin."""
        if power <= buffer.alignment:
            # Only a view of bytes moves the pointer.
            return origin % power != 0
        if buffer.storage in (Storage.ARGUMENT, Storage.GLOBAL, Storage.CONSTANT):
            return unknown_bool(Key("misaligned", buffer.name), origin, integer(power), role=Role.ODDITY)
        if run.mode.is_on_inputs:
            return FALSE
        name = buffer.name if buffer.storage is Storage.FOREIGN else self.label
        return unknown_bool(Key("misaligned", name), *buffer.instance, origin, integer(power), role=Role.INTERNAL)

    def execute(self, run: Execution) -> list[Tensor]:
        memref = run.memref(self.memref)
        is_misaligned = any_of(
            each.applies & (self.alignment >= power) & self._lacks(run, each.buffer, memref.origin, power)
            for each in memref.backings
            for power in _POWERS
        )
        return [evolve(memref, is_poison=memref.is_poison | is_misaligned)]
