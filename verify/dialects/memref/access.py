"""Ops that read or write elements."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.releases import release_in, since
from verify.base.small_vector import count
from verify.definition.attribute_values import enum_value, keywords
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts, Unmodelled
from verify.dialects.arith.kinds import ON_FLOATS, ON_INTEGERS
from verify.dialects.memref.base import MemRefOp
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Block, Operation, Value
from verify.model.rewriter import built_block, create
from verify.semantics.accesses import gather, load, overlap, scatter, store
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor, opaque_lane
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Int, is_concrete


class _Access(MemRefOp):
    """It has an index for each axis of its memref."""

    ignored = ("nontemporal",)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.results()
        draft.lengths["indices"] = draft.type("memref").dims.length

    def verify(self) -> None:
        self.expect(self.indices.length == self.memref.type.dims.length, "needs an index for each axis")

    def coordinates(self, run: Execution) -> list[Int]:
        return [run.index(index) for index in self.indices]

    def place_text(self, printer: Printer) -> str:
        return f"{printer.name(self.memref)}[{printer.names(self.indices)}] : {self.memref.type}"


class LoadOp(_Access):
    """Reads one element."""

    name, effects = "memref.load", Effects.READS
    alignment = Unmodelled("alignment")

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(load(run, run.memref(self.memref), self.coordinates(run)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {self.place_text(printer)}"


class StoreOp(_Access):
    """Writes one element."""

    name, effects = "memref.store", Effects.WRITES
    alignment = Unmodelled("alignment")

    def execute(self, run: Execution) -> list[Tensor]:
        store(run, run.memref(self.memref), self.coordinates(run), run[self.value].only)
        return []

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.value)}, {self.place_text(printer)}"


def expect_locality(op: Operation) -> None:
    op.expect(op.locality_hint.value.indexes(4), "needs a locality from 0 to 3")


class PrefetchOp(_Access):
    """A hint. It does nothing, wherever it points."""

    name = "memref.prefetch"

    def verify(self) -> None:
        super().verify()
        expect_locality(self)

    def execute(self, run: Execution) -> list[Tensor]:
        return []


class _Kind(Field):
    """By its name, since release 22 has numbered the kinds anew."""

    holds = "text"

    def unknown(self, draft: Draft) -> Any:
        return draft.fresh.choice(self.name, ["assign", *ON_INTEGERS, *ON_FLOATS])

    def read(self, parts: Parts) -> Any:
        enum = parts.schema.attributes["kind"].type.enum
        assert enum is not None
        return keywords(enum, parts.attributes["kind"])

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        assert isinstance(part, AttributeSchema) and part.type.enum is not None
        number = part.type.enum.number(op.kind)
        return enum_value(part.type.enum, len(part.type.enum.cases) if number is None else number)


class _Atomic(_Access):
    """Replaces an element by what `update` makes of it, and gives the old one."""

    effects = Effects.WRITES

    def updated_by(self, run: Execution, update: Callable[[Tensor], Tensor]) -> list[Tensor]:
        if run.footprints is not None:
            # It would count as a race.
            raise Unsupported(f"{self.name} in a parallel loop")
        ir_context().note_bound("threads", "one")
        memref, coordinates = run.memref(self.memref), self.coordinates(run)
        old = Tensor.scalar(load(run, memref, coordinates))
        store(run, memref, coordinates, update(old).only)
        return [old]


class AtomicRMWOp(_Atomic):
    """Combines an element with a value, by the op of arith that its kind names. It gives the old element."""

    name, kind = "memref.atomic_rmw", _Kind("kind")

    def verify(self) -> None:
        super().verify()
        self.expect(release_in(since(22)) | (self.kind != "xori"), "needs release 22 for the kind xori")
        is_checked = self.kind not in ("assign", "maxnumf", "minnumf")
        fits = self.type.is_float == (self.kind in ON_FLOATS)
        self.expect(fits | (not is_checked), "needs a kind that its elements have", lambda: self.type)

    @property
    def _combiners(self) -> Mapping[str, str]:
        return ON_FLOATS if self.type.is_float else ON_INTEGERS

    @cached_property
    def _block(self) -> Block:
        old, new = (Value(self.type, f"{self.label}.arg{number}") for number in range(2))
        names = self._combiners
        if self.kind not in ("assign", *names):
            raise Unsupported(f"{self.name} of a kind that its elements do not have")
        block = built_block(
            [old, new], lambda: [create(names[self.kind], old, new).result if self.kind in names else new]
        )
        for op in block.ops if ir_context().has_open_types else ():
            # An update of this op may then choose the same NaN.
            op.label = f"{(self.origin or self).label}.{op.name}"
        return block

    def lowerings(self) -> list[Block]:
        return [self._block]

    def execute(self, run: Execution) -> list[Tensor]:
        return self.updated_by(run, lambda old: self._combined(run, old, run[self.value]))

    def _combined(self, run: Execution, old: Tensor, new: Tensor) -> Tensor:
        if self.kind in ("assign", *self._combiners) or not ir_context().has_open_types or is_concrete():
            return run.inline(self._block, [old, new])[0]
        # The verifier lets some kinds through on any element. A proof holds whatever they give there.
        parts = (part for lane in (old.only, new.only) for part in (lane.bits.raw, count([lane.poison])))
        return Tensor.scalar(opaque_lane(Key(self.name, argument=self.kind), self.type.element.width, *parts))


class GenericAtomicRMWOp(_Atomic):
    """Replaces an element by what its body makes of it. It gives the old element."""

    name = "memref.generic_atomic_rmw"

    def execute(self, run: Execution) -> list[Tensor]:
        return self.updated_by(run, lambda old: run.inline(self.atomic_body, [old])[0])


class CopyOp(MemRefOp):
    """Copies each element. The two views must be the same, or have no element in common."""

    name, effects = "memref.copy", Effects.WRITES

    def execute(self, run: Execution) -> list[Tensor]:
        source, target = run.memref(self.source), run.memref(self.target)
        run.undefined_if(~source.shape.equals(target.shape), "memref.copy is given two shapes")
        if len(source.sizes) != len(target.sizes):
            return []
        is_self_copy = run.memory.resolved(source).is_same_view(run.memory.resolved(target))
        if (~is_self_copy).is_possible:
            run.undefined_if(~is_self_copy & overlap(run, source, target), "memref.copy is given views that overlap")
        scatter(run, target, gather(run, source))
        return []

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names([self.source, self.target])} : {self.source.type} to {self.target.type}"
