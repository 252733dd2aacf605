"""Where buffers come from, and where they go."""

from __future__ import annotations

from typing import Any, ClassVar

from attrs import evolve

from verify.asm.printer import Printer, types_of
from verify.base.errors import Unsupported
from verify.base.int64 import is_dynamic
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector, count, pick
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts
from verify.dialects.memref.base import Global, MemRefOp, is_power_of_two
from verify.dialects.scf.regions import arbitrary_region
from verify.dialects.tensor.creation import dynamic_count, stated_shape
from verify.ir.layouts import Layout
from verify.semantics.accesses import allocate, free, gather, run_with_own_stack, scatter
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.memrefs import Embedding, MemRef
from verify.semantics.strides import coordinates_at, dense_strides, distance_of, extent_of, has_no_internal_aliasing
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.values import Int, all_of, boolean, integer, ite


class _Aligning(MemRefOp):
    """It makes a buffer, and may state its alignment."""

    effects = Effects.WRITES

    def verify(self) -> None:
        if self.alignment is not None:
            is_legal = ite(release_in(since(22)), is_power_of_two(self.alignment), self.alignment >= 0)
            self.expect(is_legal, "needs an alignment that is a power of 2")

    def allocated(self, run: Execution, sizes: list[Int], **traits: Any) -> MemRef:
        stated = self.alignment is not None and self.alignment.value.is_constant and int(self.alignment)
        return allocate(run, self, self.type.element, sizes, alignment=stated & -stated or 1, **traits)


class _Allocating(_Aligning):
    is_on_stack: ClassVar[bool] = False

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        layout = draft.result.layout
        draft.lengths["dynamic_sizes"] = dynamic_count(draft.result)
        draft.lengths["symbol_operands"] = layout.dynamic_count if layout else ZERO

    def check_meaning(self) -> None:
        if (layout := self.type.layout) and layout.is_strided and layout.text and self.symbol_operands:
            raise Unsupported(f"{self.name} of an affine map with symbols")
        if layout and layout.is_strided and (~layout.strides.all(lambda each: is_dynamic(each) | (each >= 0))):
            raise Unsupported(f"{self.name} with a negative stride")

    def verify(self) -> None:
        super().verify()
        self.expect(self.dynamic_sizes.length == dynamic_count(self.type), "needs an operand for each dynamic size")
        symbols = layout.dynamic_count if (layout := self.type.layout) else ZERO
        self.expect(self.symbol_operands.length == symbols, "needs an operand for each symbol of its layout")

    def _laid_out(self, run: Execution, sizes: list[Int], layout: Layout) -> dict[str, Any]:
        symbols, numbers = run.indices(self.symbol_operands), layout.numbers
        offset, *strides = (
            ite(is_dynamic(number), pick(symbols, count(map(is_dynamic, numbers[:place])), ZERO), number.value)
            for place, number in enumerate(numbers)
        )
        if all(each.is_constant for each in (*sizes, *strides)):
            run.undefined_if(boolean(not has_no_internal_aliasing(sizes, strides)), "two elements share an address")
        return {"offset": offset, "strides": strides}

    def execute(self, run: Execution) -> list[Tensor]:
        sizes, layout = stated_shape(run, self, self.dynamic_sizes).exact_sizes(), self.type.layout
        # No op can tell where the elements of a layout without strides lie.
        traits = self._laid_out(run, sizes, layout) if layout and layout.is_strided else {}
        return [self.allocated(run, sizes, is_on_stack=self.is_on_stack, **traits)]

    def print(self, printer: Printer) -> str:
        symbols = f"[{printer.names(self.symbol_operands)}]" if self.symbol_operands else ""
        plain = f"{self.name}({printer.names(self.dynamic_sizes)}){symbols} : {self.type}"
        # Releases differ in where their custom syntax has the alignment.
        return plain if self.alignment is None else super().print(printer)


class AllocOp(_Allocating):
    """A new buffer on the heap."""

    name = "memref.alloc"


class AllocaOp(_Allocating):
    """A new buffer on the stack."""

    name, is_on_stack = "memref.alloca", True


class ReallocOp(_Aligning):
    """A new buffer that starts with the elements of an old one, which it frees."""

    name, same_element = "memref.realloc", ("result", "source")

    def verify(self) -> None:
        super().verify()
        self.expect_identity_layouts(self.source.type, self.type)
        self.expect_one_memory_space(self.source.type, self.type)
        has_size = is_dynamic(self.type.dims.at(0)) == (self.dynamic_result_size is not None)
        self.expect(has_size, "needs an operand for its size if that is dynamic, and only then")

    def execute(self, run: Execution) -> list[Tensor]:
        old, operand = run.memref(self.source), self.dynamic_result_size
        sizes = stated_shape(run, self, SmallVector([] if operand is None else [operand])).exact_sizes()
        new, kept = self.allocated(run, sizes), sizes[0].min(old.sizes[0])
        start = Embedding(lambda at: at, lambda at: (at[0] < kept, at))
        source, target = (each.viewed([kept], each.offset, [ONE], start) for each in (old, new))
        scatter(run, target, gather(run, source))
        free(run, old)
        run.side.may_share_buffers = True
        return [new]


class AllocaScopeOp(MemRefOp):
    """Runs its body, and then frees what that has put on the stack."""

    name = "memref.alloca_scope"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.fields["body"] = arbitrary_region(draft.fresh, "body", [], draft.results())

    def verify(self) -> None:
        pairs = zip(self.body.yielded, self.results, strict=False)
        same = len(self.body.yielded) == len(self.results) and all_of(a.type == b.type for a, b in pairs)
        self.expect(self.body.arguments.empty & same, "needs a region without arguments that gives its result types")

    def execute(self, run: Execution) -> list[Tensor]:
        return run_with_own_stack(run, self.body, [])

    def print(self, printer: Printer) -> str:
        types = f" -> ({types_of(self.results)})" if self.results else ""
        return f"{self.name}{types} {printer.block(self.body, 'memref.alloca_scope.return')}"


class DeallocOp(MemRefOp):
    """Ends the life of a buffer on the heap."""

    name, effects = "memref.dealloc", Effects.WRITES

    def execute(self, run: Execution) -> list[Tensor]:
        free(run, run.memref(self.memref))
        return []


class _Named(Field):
    holds = "text"

    def unknown(self, draft: Draft) -> Any:
        raise Unsupported("a global has a model only in a file")

    def read(self, parts: Parts) -> Any:
        held = parts.attributes["name"]
        return held if isinstance(held, Global) else Global(held.removeprefix("@"), None)


class GetGlobalOp(MemRefOp):
    """The buffer of a global."""

    name = "memref.get_global"
    symbol = _Named("name")

    def check_meaning(self) -> None:
        if self.symbol.constant is not None and (layout := self.type.layout) and layout.dynamic_count > 0:
            raise Unsupported("a constant global whose layout is not static")

    def execute(self, run: Execution) -> list[Tensor]:
        name, constant = f"@{self.symbol.name}", self.symbol.constant
        if constant is None:
            return [run.world.memref(name, self.type, Storage.GLOBAL, self.symbol.alignment)]
        sizes, layout = [dim.value for dim in self.type.dims], self.type.layout
        offset, *strides = [each.value for each in layout.numbers] if layout else [ZERO, *dense_strides(sizes)]

        def contents(at: Int) -> Lane:
            if layout is None:
                return Lane(constant.lane(at))
            # What lies in a gap of the layout is no part of the constant.
            is_element, coordinates = coordinates_at(at - offset, sizes, strides)
            return Lane(constant.lane(distance_of(coordinates, dense_strides(sizes))), ~is_element)

        extent = extent_of(sizes, offset, strides)
        buffer = Buffer(name, Storage.CONSTANT, self.type.element, sizes, strides, contents, offset, extent)
        return [MemRef.of(evolve(buffer, instance=[integer(self.symbol.digest)], alignment=self.symbol.alignment))]
