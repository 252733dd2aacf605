"""`cf.assert`."""

from __future__ import annotations

from verify.asm.printer import Printer
from verify.dialects.core import CoreOp
from verify.dialects.scf.branch import is_taken
from verify.semantics.calls import call
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import only_if


class AssertOp(CoreOp):
    """Where its condition is false it ends the program, which is an effect like any other."""

    name, effects, ignored = "cf.assert", Effects.ORDERED, ("msg",)

    def execute(self, run: Execution) -> list[Tensor]:
        fails = ~is_taken(run, run[self.arg])
        if fails.is_possible:
            with only_if(fails):
                call(run, self.name, [], [], self.name, returns=False)
        return []

    def print(self, printer: Printer) -> str:
        return f'{self.name} {printer.name(self.arg)}, "failed"'
