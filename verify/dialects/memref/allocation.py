"""Where buffers come from, and where they go."""

from __future__ import annotations

from typing import Any, ClassVar

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.int64 import is_dynamic
from verify.definition.fields import Field, Parts
from verify.dialects.core import CoreOp
from verify.ir.attributes import Attribute
from verify.semantics.accesses import allocate, free
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, Takes
from verify.semantics.memrefs import MemRef
from verify.semantics.strides import dense_strides
from verify.semantics.tensors import Lane, Tensor, product_of
from verify.smt.terms.values import any_of


class _Allocating(CoreOp):
    takes, effects, ignored = Takes.VALUES, Effects.WRITES, ("alignment",)
    is_on_stack: ClassVar[bool] = False

    def check_meaning(self) -> None:
        if self.type.layout is not None:
            raise Unsupported(f"{self.name} with a layout")

    def execute(self, run: Execution) -> list[Tensor]:
        given = iter(operands := run.indices(self.dynamic_sizes))
        run.undefined_if(any_of(size < 0 for size in operands), f"{self.name} is given a negative size")
        sizes = [next(given).max(0) if is_dynamic(dim) else dim.value for dim in self.type.dims]
        return [allocate(run, self, self.type.element, sizes, self.is_on_stack)]


class AllocOp(_Allocating):
    """A new buffer on the heap."""

    name = "memref.alloc"


class AllocaOp(_Allocating):
    """A new buffer on the stack."""

    name, is_on_stack = "memref.alloca", True


class DeallocOp(CoreOp):
    """Ends the life of a buffer on the heap."""

    name, takes, effects = "memref.dealloc", Takes.VALUES, Effects.WRITES

    def execute(self, run: Execution) -> list[Tensor]:
        free(run, run.memref(self.memref))
        return []


@frozen(eq=False)
class Global:
    """A `memref.global`, as the reader of a function finds it."""

    name: str
    constant: Attribute | None
    """Its elements, if no one may write them. Otherwise it may hold anything when the function starts."""


class _Named(Field):
    holds = "text"

    def read(self, parts: Parts) -> Any:
        held = parts.attributes["name"]
        return held if isinstance(held, Global) else Global(held.removeprefix("@"), None)


class GetGlobalOp(CoreOp):
    """The buffer of a global."""

    name, takes = "memref.get_global", Takes.VALUES
    symbol = _Named("name")

    def execute(self, run: Execution) -> list[Tensor]:
        name, constant = f"@{self.symbol.name}", self.symbol.constant
        if constant is None:
            return [run.world.memref(name, self.type, Storage.GLOBAL)]
        if self.type.layout is not None:
            raise Unsupported("a constant global with a layout")
        sizes, element = [dim.value for dim in self.type.dims], self.type.element
        strides, extent = dense_strides(sizes), product_of(sizes)
        buffer = Buffer(
            name, Storage.CONSTANT, element, sizes, strides, lambda at: Lane(constant.lane(at)), extent=extent
        )
        return [MemRef.of(buffer)]
