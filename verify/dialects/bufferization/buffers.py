"""Ops between tensors and buffers. Each may copy or share. `docs/semantics/memory.md` says how both are covered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import ClassVar

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import is_dynamic
from verify.base.releases import release_in, since
from verify.definition.draft import Draft
from verify.dialects.memref.base import MemRefOp
from verify.dialects.memref.casts import are_cast_compatible
from verify.ir.ssa import Operation
from verify.ir.types import Container, Type
from verify.semantics.accesses import allocate, gather, overlap, scatter, seal
from verify.semantics.borrowed import Borrowed, has_changed, lenders_of
from verify.semantics.buffers import Storage
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.memrefs import MemRef
from verify.semantics.nondeterminism import ANY_BITS
from verify.semantics.strides import dense_strides
from verify.semantics.tensors import FIRST, ONE, ZERO, Lane, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, context, integer, ite, unknown_bool
from verify.smt.terms.words import Word

_PADDING_BITS = 32


def _are_one_constant(run: Execution, *views: MemRef) -> Bool:
    """Whether one is a constant global, and the other that same one from elsewhere. Only `restrict` can tell."""
    found = FALSE
    for a, b in product(*(view.backings for view in views)) if run.mode.lets_callees_write else ():
        constant, other = (a.buffer, b.buffer) if a.buffer.storage is Storage.CONSTANT else (b.buffer, a.buffer)
        if constant.storage is Storage.CONSTANT and other.storage in (Storage.ARGUMENT, Storage.FOREIGN):
            key = Key("is the constant", other.name, constant.name)
            found |= a.applies & b.applies & unknown_bool(key, *other.instance, role=Role.INTERNAL)
    return found


def _restrict(run: Execution, op: Operation, memref: MemRef) -> None:
    """No two ops with `restrict` may name one element. One op may run again, in a loop or in a second call."""
    place = run.matching.place(op) or op.label
    for other, happened, view in run.memory.restricted:
        if other != place:
            overlaps = overlap(run, memref, view) | _are_one_constant(run, memref, view)
            run.undefined_if(happened & overlaps, "two ops restrict buffers that overlap")
    run.memory = evolve(run.memory, restricted=(*run.memory.restricted, (place, context(), memref)))


def _layout_within(run: Execution, op: Operation, sizes: Sequence[Int]) -> tuple[Int, list[Int]]:
    """An offset and strides that the result's type admits. `op` chooses how much room to leave, where it may."""
    layout = op.type.layout
    if layout is None or not layout.is_strided:
        return ZERO, dense_strides(sizes)

    def padding(number: int) -> Int:
        return run.choose(op, integer(-1 - number), FIRST, Word.of(_PADDING_BITS, 0), ANY_BITS).unsigned

    stated, strides, reach = list(layout.strides), list[Int](), ONE
    for axis in reversed(range(len(sizes))):
        if not is_dynamic(stated[axis]):
            strides.insert(0, stated[axis].value)
        else:
            strides.insert(0, reach + padding(axis) if all_of(map(is_dynamic, stated[:axis])) else reach)
        reach = sizes[axis] * strides[0]
    return padding(len(sizes)) if is_dynamic(layout.offset) else layout.offset.value, strides


def _buffer_holding(run: Execution, op: Operation, tensor: Tensor) -> MemRef:
    """A new one, in the place of whichever the op may really give."""
    dims, sizes = op.type.dims, tensor.shape.exact_sizes()
    sizes = sizes if op.type.is_unranked else [ite(is_dynamic(d), n, d.value) for d, n in zip(dims, sizes, strict=True)]
    offset, strides = _layout_within(run, op, sizes)
    memref = allocate(run, op, op.type.element, sizes, offset=offset, strides=strides)
    scatter(run, memref, tensor)
    return memref


def _is_always_a(source: Type, result: Type) -> Bool:
    """Whether a cast from one memref type to the other can fail only for its sizes."""
    if source.is_unranked | result.is_unranked:
        return result.is_unranked & (source.encoding == result.encoding)
    pairs = zip(source.strided_layout.numbers, result.strided_layout.numbers, strict=False)
    return are_cast_compatible(source, result) & all_of(is_dynamic(a).implies(is_dynamic(b)) for a, b in pairs)


class _Crossing(MemRefOp):
    renamed: ClassVar[Mapping[str, str]] = {"memref": "buffer"}

    @classmethod
    def sketch_types(cls, draft: Draft, tensor: str, buffer: str) -> None:
        is_ranked = ~draft.fresh.flag("is_unranked")
        draft.type(tensor, container=Container.RANKED_TENSOR if is_ranked else Container.UNRANKED_TENSOR)
        draft.type(buffer, container=Container.RANKED_MEMREF if is_ranked else Container.UNRANKED_MEMREF)

    def verify_types(self, tensor: Type, buffer: Type) -> None:
        self.expect(tensor.is_tensor & buffer.is_memref, "needs a tensor and a memref")
        is_alike = (tensor.is_unranked == buffer.is_unranked) & (tensor.dims == buffer.dims)
        self.expect(is_alike, "needs one shape", lambda: f"{tensor} and {buffer}")
        self.expect(release_in(since(20)) | ~tensor.has_encoding, "needs a tensor without an encoding")

    def refuse_other_types(self, tensor: Type, buffer: Type) -> None:
        if ~(tensor.is_tensor & buffer.is_memref):
            raise Unsupported(f"{self.name} on the types of another dialect")


class ToTensorOp(_Crossing):
    """The elements of a buffer: those that it has now, or those that it has when the tensor is used."""

    name = "bufferization.to_tensor"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        cls.sketch_types(draft, "result", "buffer")

    @property
    def effects(self) -> Effects:
        return Effects.WRITES if (self.restrict | self.writable).is_possible else Effects.READS

    def check_meaning(self) -> None:
        self.refuse_other_types(self.type, self.buffer.type)

    def verify(self) -> None:
        self.verify_types(self.type, self.buffer.type)

    def execute(self, run: Execution) -> list[Tensor]:
        memref, is_restricted, is_writable = run.memref(self.buffer), bool(self.restrict), bool(self.writable)
        found, poison = gather(run, evolve(memref, is_poison=FALSE)), Lane(Word.of(self.type.element.width, 0), TRUE)
        # A `select` of tensors on poison bufferizes to one of memrefs.
        original = ite(memref.is_poison, Tensor(found.shape, lambda _: poison, is_poison=TRUE), found)
        if is_restricted:
            _restrict(run, self, memref)
        if is_writable:
            ir_context().note_bound("writable buffers", "hold poison until they are next written")
            run.side.lends_writable = True
            scatter(run, memref, Tensor(memref.shape, lambda _: poison))

        def sees(later: Lane) -> Bool:
            # Bufferization makes a source with `restrict` share its buffer, and a target that does shows a fault.
            usual = Word.of(1, int(is_restricted or not run.is_source))
            shares = ~run.choose(self, ZERO, FIRST, usual, ANY_BITS).equals(0)
            return shares & ~(later.poison & is_writable) & ~memref.is_poison

        run.side.has_borrowed = True
        ir_context().note_bound("tensors of buffers", "only their casts, views and selects see later writes too")
        return [Borrowed.of(original, memref, run.memory, sees)]


class _ToBuffer(_Crossing):
    effects = Effects.WRITES

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        cls.sketch_types(draft, "tensor", "result")

    def check_meaning(self) -> None:
        self.refuse_other_types(self.tensor.type, self.type)

    def verify(self) -> None:
        self.verify_types(self.tensor.type, self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        tensor, producer = run[self.tensor], self.tensor.resolved().producer
        run.side.may_share_buffers = True
        is_direct = isinstance(producer, ToTensorOp) and _is_always_a(producer.buffer.type, self.type)
        if isinstance(tensor, Borrowed) and is_direct:
            if producer is not None and producer.writable:
                scatter(run, tensor.memref, tensor)
            return [tensor.memref]
        memref = _buffer_holding(run, self, tensor)
        unsupported = "" if self.read_only else f"a write to the buffer of a {self.name}, which may be shared"
        seal(run, memref, unsupported, is_borrowed=True, is_stale=partial(has_changed, lenders_of(tensor)))
        return [memref]


class ToBufferOp(_ToBuffer):
    """A buffer with the elements of a tensor: the one that `to_tensor` made it from, or else a new one."""

    name = "bufferization.to_buffer"


class ToMemrefOp(_ToBuffer):
    """The `to_buffer` of releases 19 and 20."""

    name = "bufferization.to_memref"


class CloneOp(MemRefOp):
    """A new buffer with the same elements. The op may share the old one, so neither may be written afterwards."""

    name, effects = "bufferization.clone", Effects.WRITES

    def check_meaning(self) -> None:
        source, result = self.source.type, self.type
        if ~(source.element.equals(result.element) & source.has_compatible_shape(result)):
            raise Unsupported(f"{self.name} from {source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        self.check_meaning()
        source = run.memref(self.source)
        run.undefined_if(~source.shape.fits(self.type), f"a {self.name} does not fit")
        if self.type.has_rank & (source.shape.rank != self.type.dims.length):
            return [source]
        run.side.may_share_buffers = True
        clone = _buffer_holding(run, self, gather(run, source))
        for each in (source, clone):
            seal(run, each, f"a write to a buffer after a {self.name}, which may share it")
        return [clone]


class MaterializeInDestinationOp(MemRefOp):
    """Writes a tensor to a buffer of its shape. If the destination is a tensor, it gives the source."""

    name, destination_names = "bufferization.materialize_in_destination", ("dest",)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        kinds = [Container.RANKED_TENSOR, Container.UNRANKED_TENSOR, Container.RANKED_MEMREF, Container.UNRANKED_MEMREF]
        dest = draft.type("dest", container=draft.fresh.choice("dest.kind", kinds))
        draft.result_types = [draft.fresh.same_type("result", dest)] if dest.is_tensor else []

    @property
    def effects(self) -> Effects:
        return Effects.NONE if self.results else Effects.WRITES

    def verify(self) -> None:
        source, dest = self.source.type, self.dest.type
        self.expect((dest.is_tensor | dest.is_memref) & (dest.is_tensor == bool(self.results)), "needs other results")
        self.expect(all_of(each.type == dest for each in self.results), "needs a result of its destination's type")
        has_flags = (self.writable == dest.is_memref) & self.restrict.implies(dest.is_memref)
        self.expect(has_flags, "needs `writable` for a memref, and no flag for a tensor")
        fits = (source.has_rank == dest.has_rank) & source.has_compatible_shape(dest)
        self.expect(fits, "needs compatible shapes", lambda: f"{source} and {dest}")

    def execute(self, run: Execution) -> list[Tensor]:
        source, dest = run[self.source], run[self.dest] if self.results else run.memref(self.dest)
        run.undefined_if(~source.shape.equals(dest.shape), f"{self.name} is given two shapes")
        if not isinstance(dest, MemRef):
            return [Tensor(dest.shape, source.at)]
        if self.restrict:
            _restrict(run, self, dest)
        scatter(run, dest, source)
        return []
