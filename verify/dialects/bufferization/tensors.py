"""Ops that steer bufferization from among tensors."""

from __future__ import annotations

from verify.definition.draft import Draft
from verify.dialects.tensor.base import TensorOp
from verify.dialects.tensor.creation import arbitrary_contents, dynamic_count, stated_shape
from verify.semantics.accesses import free
from verify.semantics.borrowed import Borrowed
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.scopes import NoProof
from verify.semantics.tensors import ZERO, Lane, Position, Tensor
from verify.smt.terms.values import context


class AllocTensorOp(TensorOp):
    """A copy of a tensor, or else one whose contents are unspecified."""

    name, ignored = "bufferization.alloc_tensor", ("memory_space",)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh, copies = draft.fresh, draft.fresh.flag("copies")
        draft.fields["copy"] = fresh.value("copy", fresh.same_type("copy", draft.result)) if copies else None
        draft.lengths["dynamic_sizes"] = ZERO if copies else dynamic_count(draft.result)

    def verify(self) -> None:
        if self.copy is not None:
            self.expect(self.dynamic_sizes.empty & (self.copy.type == self.type), "needs only a copy of its own type")
            return
        is_counted = self.type.has_rank & (self.dynamic_sizes.length == dynamic_count(self.type))
        self.expect(is_counted, "needs an operand for each dynamic size", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        if self.copy is None:
            tensor = arbitrary_contents(run, self, stated_shape(run, self, self.dynamic_sizes))
        else:
            copied = run[self.copy]
            tensor = Tensor(copied.shape, copied.at, is_poison=copied.is_poison)
        if self.size_hint is not None:
            is_legal = (run.index(self.size_hint) - 1).indexes(tensor.shape.count)
            run.undefined_if(~is_legal, "a size hint is not from 1 to the number of elements")
        return [tensor]


class DeallocTensorOp(TensorOp):
    """Frees the buffer that a tensor was made from, if any. A later use of the tensor finds poison."""

    name, effects = "bufferization.dealloc_tensor", Effects.WRITES

    def execute(self, run: Execution) -> list[Tensor]:
        tensor, happens = run[self.tensor], context()
        if isinstance(tensor, Borrowed):
            free(run, tensor.memref)
        elif not run.is_source and run.mode.lets_callees_write and not run.matching.shares_source:
            raise NoProof("the target frees a tensor, whose buffer another may share", self.name)
        else:
            # Its future buffer may be one that the caller has.
            run.side.may_share_buffers = True

        def at(position: Position) -> Lane:
            lane = tensor.at(position)
            return Lane(lane.bits, lane.poison | happens)

        run.bind(self.tensor.resolved(), Tensor(tensor.shape, at))
        return []
