"""The ops of scf that run a region at most once."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asm.printer import Printer, types_of
from verify.definition.draft import Draft
from verify.definition.fields import RegionList
from verify.dialects.core import CoreOp
from verify.dialects.unknown_code import arbitrary_branch
from verify.ir.ssa import Block
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import Bool, all_of, any_of, ite, only_if


def is_taken(run: Execution, condition: Tensor) -> Bool:
    run.undefined_if(condition.only.poison, "a branch condition is poison")
    return ~condition.only.bits.equals(0)


def one_region(run: Execution, cases: Sequence[tuple[Bool, Block]]) -> list[Tensor]:
    """Exactly one of the conditions holds."""
    outcomes = []
    for taken, block in cases:
        if taken.is_possible:
            with only_if(taken):
                outcomes.append((taken, run.inline(block, [])))
    results = outcomes[-1][1]
    for taken, own in reversed(outcomes[:-1]):
        results = [ite(taken, *pair) for pair in zip(own, results, strict=True)]
    return results


def either_region(run: Execution, condition: Bool, then: Block, otherwise: Block) -> list[Tensor]:
    return one_region(run, [(condition, then), (~condition, otherwise)])


class IfOp(CoreOp):
    """Gives what the region that its condition picks yields."""

    name = "scf.if"
    takes = Takes.ANYTHING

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
        return either_region(run, is_taken(run, run[self.condition]), self.then_region, self.else_region)


class IndexSwitchOp(CoreOp):
    """Gives what the region of the matching case yields, or else the default one."""

    name, takes = "scf.index_switch", Takes.ANYTHING
    case_regions = RegionList("caseRegions")

    def execute(self, run: Execution) -> list[Tensor]:
        number = run.index(self.arg)
        cases = [(number == case.value, block) for case, block in zip(self.cases, self.case_regions, strict=True)]
        return one_region(run, [*cases, (~any_of(taken for taken, _ in cases), self.default_region)])


class ExecuteRegionOp(CoreOp):
    """Runs its region once."""

    name, takes, ignored = "scf.execute_region", Takes.ANYTHING, ("no_inline",)

    def execute(self, run: Execution) -> list[Tensor]:
        return run.inline(self.region, [])
