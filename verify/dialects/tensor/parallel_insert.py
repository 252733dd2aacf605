"""`tensor.parallel_insert_slice`."""

from __future__ import annotations

from verify.dialects.scf.parallel import Combining
from verify.dialects.tensor.slices import InsertSliceOp
from verify.semantics.accesses import Reach
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import TRUE


class ParallelInsertSliceOp(InsertSliceOp, Combining):
    """Writes a window of a shared tensor of an `scf.forall`."""

    name, init_names, same_element = "tensor.parallel_insert_slice", (), ("source", "dest")
    needs_parent = is_run_by_parent = True

    def execute(self, run: Execution) -> list[Tensor]:
        return []

    def combined(self, run: Execution) -> tuple[Tensor, Reach]:
        [result], window = super().execute(run), self.window(run, run[self.dest].shape)
        return result, Reach(run[self.source].shape, lambda at: (TRUE, window.in_whole(at)))
