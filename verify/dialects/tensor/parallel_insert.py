"""`tensor.parallel_insert_slice`."""

from __future__ import annotations

from typing import Self

from verify.base.errors import Unsupported
from verify.dialects.scf.parallel import Combining
from verify.dialects.tensor.slices import InsertSliceOp
from verify.ir.ssa import Value
from verify.semantics.accesses import Reach
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import TRUE
from verify.symbolic.source import Fresh


class ParallelInsertSliceOp(InsertSliceOp, Combining):
    """Writes a window of a shared tensor of an `scf.forall`."""

    name, init_names, same_element = "tensor.parallel_insert_slice", (), ("source", "dest")
    needs_parent = is_run_by_parent = True

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        raise Unsupported(f"{cls.name} is matched only as a part of its loop")

    @classmethod
    def arbitrary_write(cls, fresh: Fresh, dest: Value) -> Self:
        draft = cls._draft(fresh)
        draft.types["dest"], draft.fields["dest"] = dest.type, dest
        return cls._completed(draft)

    def execute(self, run: Execution) -> list[Tensor]:
        return []

    def combined(self, run: Execution) -> tuple[Tensor, Reach]:
        [result], window = super().execute(run), self.window(run, run[self.dest].shape)
        return result, Reach(run[self.source].shape, lambda at: (TRUE, window.in_whole(at)))
