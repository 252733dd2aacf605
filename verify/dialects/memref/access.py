"""Ops that read or write one element."""

from __future__ import annotations

from verify.dialects.core import CoreOp
from verify.semantics.accesses import load, store
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Tensor


class _Access(CoreOp):
    takes, ignored = Takes.VALUES, ("nontemporal", "alignment")


class LoadOp(_Access):
    """Reads one element."""

    name, effects = "memref.load", Effects.READS

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(load(run, run.memref(self.memref), run.indices(self.indices)))]


class StoreOp(_Access):
    """Writes one element."""

    name, effects = "memref.store", Effects.WRITES

    def execute(self, run: Execution) -> list[Tensor]:
        store(run, run.memref(self.memref), run.indices(self.indices), run[self.value].only)
        return []
