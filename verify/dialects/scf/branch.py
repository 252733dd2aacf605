"""`scf.if`."""

from __future__ import annotations

from verify.asm.printer import Printer, types_of
from verify.definition.draft import Draft
from verify.dialects.core import CoreOp
from verify.dialects.unknown_code import arbitrary_branch
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import all_of, ite, only_if


class IfOp(CoreOp):
    """Gives what the region that its condition picks yields."""

    name = "scf.if"
    takes = Takes.VALUES

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        for name in ("then_region", "else_region"):
            draft.fields[name] = arbitrary_branch(draft.fresh, name, draft.results())

    def verify(self) -> None:
        for block in self.blocks():
            self.expect(block.arguments.empty, "needs regions without arguments")
            pairs = zip(block.yielded, self.results, strict=False)
            same = len(block.yielded) == len(self.results) and all_of(a.type == b.type for a, b in pairs)
            self.expect(same, "needs to yield its result types")

    def print(self, printer: Printer) -> str:
        then, otherwise = (printer.block(block, "scf.yield") for block in self.blocks())
        return f"{self.name} {printer.name(self.condition)} -> ({types_of(self.results)}) {then} else {otherwise}"

    def execute(self, run: Execution) -> list[Tensor]:
        lane = run[self.condition].only
        run.undefined_if(lane.poison, "a branch condition is poison")
        taken = ~lane.bits.equals(0)
        if taken.is_constant:
            return run.inline(self.then_region if taken else self.else_region, [])
        with only_if(taken):
            then = run.inline(self.then_region, [])
        with only_if(~taken):
            otherwise = run.inline(self.else_region, [])
        return [ite(taken, a, b) for a, b in zip(then, otherwise, strict=True)]
