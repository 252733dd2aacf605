"""`scf.for` and `scf.while`."""

from __future__ import annotations

from verify.dialects.core import CoreOp
from verify.dialects.scf.branch import is_taken
from verify.semantics.execution import Execution, Takes
from verify.semantics.iteration.loop import Counter, Loop, Values
from verify.semantics.iteration.strategies import run_loop
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import Bool, Int


class ForOp(CoreOp):
    """Runs its body for each value of a counter, and carries values from one iteration to the next."""

    name, takes = "scf.for", Takes.ANYTHING
    is_loop = True

    def _counter(self, run: Execution) -> Counter:
        lanes = [run[value].only for value in (self.lower_bound, self.upper_bound, self.step)]
        for lane in lanes:
            run.undefined_if(lane.poison, "a bound or the step of a loop is poison")
        width, is_unsigned = lanes[0].bits.width, bool(self.unsigned_cmp)
        lower, upper, step = (lane.bits.unsigned if is_unsigned else lane.bits.signed for lane in lanes)
        return Counter.checked(run, lower, upper, step, width, (1 << width.concrete() - (not is_unsigned)) - 1)

    def execute(self, run: Execution) -> list[Tensor]:
        counter = self._counter(run)

        def body(frame: Execution, number: Int, values: Values) -> Values:
            return frame.inline(self.region, [counter.value(number), *values])

        inits, types = [run[value] for value in self.init_args], [value.type for value in self.results]
        return list(run_loop(run, Loop(self, inits, types, body, counter.count, stride=counter.stride)))


class WhileOp(CoreOp):
    """Its first region decides whether to go on, and passes values to the second, or else to the results."""

    name, takes = "scf.while", Takes.ANYTHING
    is_loop = True

    def _test(self, frame: Execution, values: Values) -> tuple[Bool, Values]:
        condition, *passed = frame.inline(self.before, values)
        return is_taken(frame, condition), passed

    def execute(self, run: Execution) -> list[Tensor]:
        def body(frame: Execution, number: Int, values: Values) -> Values:
            return frame.inline(self.after, values)

        inits, types = [run[value] for value in self.inits], [value.type for value in self.inits]
        return list(run_loop(run, Loop(self, inits, types, body, test=self._test)))
