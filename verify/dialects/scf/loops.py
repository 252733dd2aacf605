"""`scf.for` and `scf.while`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asm.printer import Printer
from verify.definition.draft import Draft
from verify.dialects.scf.branch import is_taken
from verify.dialects.scf.regions import RegionOp, arbitrary_region, have_types, types_in
from verify.ir.ssa import Value
from verify.ir.types import I1, Type
from verify.semantics.accesses import run_with_own_stack
from verify.semantics.execution import Execution
from verify.semantics.iteration.loop import Counter, Loop, Values
from verify.semantics.iteration.strategies import run_loop
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import Bool, Int
from verify.smt.terms.words import Word


def sketch_inits(draft: Draft, name: str) -> list[Type]:
    """The list `name` has an operand for each result. Gives the types of the results."""
    fresh, types = draft.fresh, draft.results()
    places = (f"{name}[{number}]" for number in range(len(types)))
    draft.fields[name] = [fresh.value(at, fresh.same_type(at, type_)) for at, type_ in zip(places, types, strict=True)]
    return types


def expect_inits(op: RegionOp, inits: Sequence[Value]) -> None:
    op.expect(have_types(inits, op.result_types), "needs an initial value of the type of each result")


class ForOp(RegionOp):
    """Runs its body for each value of a counter, and carries values from one iteration to the next."""

    name, is_loop = "scf.for", True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        types = sketch_inits(draft, "init_args")
        draft.fields["region"] = arbitrary_region(draft.fresh, "body", [draft.type("lower_bound"), *types], types)

    def verify(self) -> None:
        expect_inits(self, self.init_args)
        self.expect_region(self.region, [self.lower_bound.type, *self.result_types], self.result_types)

    def _counter(self, run: Execution) -> Counter:
        lanes = [run[value].only for value in (self.lower_bound, self.upper_bound, self.step)]
        for lane in lanes:
            run.undefined_if(lane.poison, "a bound or the step of a loop is poison")
        width, is_unsigned = lanes[0].bits.width, bool(self.unsigned_cmp)
        lower, upper, step = (lane.bits.unsigned if is_unsigned else lane.bits.signed for lane in lanes)
        all_ones = Word.of(width, -1).unsigned
        return Counter.checked(run, lower, upper, step, width, all_ones if is_unsigned else all_ones // 2)

    def execute(self, run: Execution) -> list[Tensor]:
        counter = self._counter(run)

        def body(frame: Execution, number: Int, values: Values) -> Values:
            return run_with_own_stack(frame, self.region, [counter.value(number), *values])

        inits, types = [run[value] for value in self.init_args], self.result_types
        return list(run_loop(run, Loop(self, inits, types, body, counter.count, stride=counter.stride)))


class WhileOp(RegionOp):
    """Its first region decides whether to go on, and passes values to the second, or else to the results."""

    name, is_loop = "scf.while", True
    ignored = ("unsignedCmp",)
    """`--scf-for-to-while` leaves it on the new loop, which compares with an op of its own."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.fields["inits"] = list(draft.values("inits"))
        carried, passed = types_in(draft.fields["inits"]), draft.results()
        draft.fields["before"] = arbitrary_region(draft.fresh, "before", carried, [I1, *passed])
        draft.fields["after"] = arbitrary_region(draft.fresh, "after", passed, carried)

    def verify(self) -> None:
        self.expect_region(self.before, types_in(self.inits), [I1, *self.result_types])
        self.expect_region(self.after, self.result_types, types_in(self.inits))

    def region_texts(self, printer: Printer) -> list[str]:
        def condition(values: Sequence[Value]) -> str:
            return f"scf.condition({printer.names(values[:1])})" + f" {printer.typed(values[1:])}" * bool(values[1:])

        return [printer.block(self.before, condition), printer.block(self.after, self.terminator)]

    def _test(self, frame: Execution, values: Values) -> tuple[Bool, Values]:
        condition, *passed = frame.inline(self.before, values)
        return is_taken(frame, condition), passed

    def execute(self, run: Execution) -> list[Tensor]:
        def body(frame: Execution, number: Int, values: Values) -> Values:
            return frame.inline(self.after, values)

        inits, types = [run[value] for value in self.inits], types_in(self.inits)
        return list(run_loop(run, Loop(self, inits, types, body, test=self._test)))
