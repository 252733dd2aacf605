"""The ops of scf that run a region at most once."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.definition.attribute_values import MAX_ENTRIES
from verify.definition.draft import Draft
from verify.definition.fields import Region, RegionList
from verify.dialects.scf.regions import RegionOp, arbitrary_region
from verify.ir.ssa import Block
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import Bool, all_of, any_of, integer, ite, only_if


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


class Branch(RegionOp):
    """Each of its regions takes no arguments, and yields its results."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        for name in (name for name, each in cls.ods.fields.items() if isinstance(each, Region)):
            draft.fields[name] = arbitrary_region(draft.fresh, name, [], draft.results())

    def verify(self) -> None:
        for block in self.blocks():
            self.expect_region(block, [], self.result_types)

    def then_and_else(self, printer: Printer) -> str:
        return f"-> ({types_of(self.results)}) {' else '.join(self.region_texts(printer))}"


class IfOp(Branch):
    """Gives what the region that its condition picks yields."""

    name = "scf.if"

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.condition)} {self.then_and_else(printer)}"

    def execute(self, run: Execution) -> list[Tensor]:
        return either_region(run, is_taken(run, run[self.condition]), self.then_region, self.else_region)


class IndexSwitchOp(Branch):
    """Gives what the region of the matching case yields, or else the default one."""

    name = "scf.index_switch"
    case_regions = RegionList("caseRegions")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        ir_context().note_bound("cases", f"up to {MAX_ENTRIES}")
        fresh = draft.fresh
        count = fresh.choice("case_regions", [*range(1, MAX_ENTRIES + 1), 0])
        draft.fields["cases"] = fresh.numbers("cases", integer(count))
        draft.fields["case_regions"] = [arbitrary_region(fresh, f"case{n}", [], draft.results()) for n in range(count)]

    def verify(self) -> None:
        self.expect(self.cases.length == self.case_regions.length, "needs a region for each case")
        self.expect(all_of(a != b for a, b in combinations(self.cases, 2)), "needs cases that differ")
        super().verify()

    def execute(self, run: Execution) -> list[Tensor]:
        number = run.index(self.arg)
        cases = [(number == case.value, block) for case, block in zip(self.cases, self.case_regions, strict=True)]
        return one_region(run, [*cases, (~any_of(taken for taken, _ in cases), self.default_region)])


class ExecuteRegionOp(Branch):
    """Runs its region once."""

    name, ignored = "scf.execute_region", ("no_inline",)

    def execute(self, run: Execution) -> list[Tensor]:
        return run.inline(self.region, [])

    def print(self, printer: Printer) -> str:
        return f"{self.name} -> ({types_of(self.results)}) {printer.block(self.region, self.terminator)}"
