"""`scf.parallel` and `scf.forall`, with the ops that end their bodies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.base.errors import Unsupported
from verify.base.int64 import INT64_MAX
from verify.definition.fields import MixedList, RegionList
from verify.dialects.core import CoreOp
from verify.ir.ssa import Block, Operation
from verify.semantics.accesses import Reach, note_footprints
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.execution import Execution, Takes
from verify.semantics.iteration.loop import Counter, Values
from verify.semantics.iteration.strategies import run_parallel_nest
from verify.semantics.memrefs import MemRef
from verify.semantics.strides import dense_strides
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import Int, integer
from verify.smt.terms.words import Word


class RunByParent(CoreOp):
    """It says how the results of iterations come together, and the loop around it sees to that."""

    takes, needs_parent, is_run_by_parent = Takes.ANYTHING, True, True

    def execute(self, run: Execution) -> list[Tensor]:
        return []


class ReduceOp(RunByParent):
    """Has a region for each operand, which combines that with what other iterations gave."""

    name = "scf.reduce"
    reductions = RegionList("reductions")


class Combining(Operation):
    """An op in an `scf.forall.in_parallel`, which writes a part of the shared tensor `dest`."""

    def combined(self, run: Execution) -> tuple[Tensor, Reach]:
        """The tensor afterwards, and the elements that it has written."""
        raise NotImplementedError


class InParallelOp(RunByParent):
    """Holds the writes of one iteration to the shared tensors."""

    name = "scf.forall.in_parallel"


def _counters(run: Execution, *lists: Sequence[Int]) -> list[Counter]:
    return [Counter.checked(run, *each, integer(64), INT64_MAX) for each in zip(*lists, strict=True)]


def _last_op(block: Block, cls: type[RunByParent]) -> Operation:
    if not block.ops or not isinstance(block.ops[-1], cls):
        raise Unsupported(f"a body that ends in no plain {cls.name}")
    return block.ops[-1]


class ParallelOp(CoreOp):
    """Runs its body at each point of a box, in any order."""

    name, takes, ignored = "scf.parallel", Takes.ANYTHING, ("mapping",)
    is_loop = True

    def check_meaning(self) -> None:
        _last_op(self.region, ReduceOp)

    def _body(self, frame: Execution, indices: Values, totals: Values) -> Values:
        frame.inline(self.region, indices)
        reduce = _last_op(self.region, ReduceOp)
        parts = zip(reduce.reductions, totals, reduce.operands, strict=True)
        return [frame.inline(block, [total, frame[value]])[0] for block, total, value in parts]

    def execute(self, run: Execution) -> list[Tensor]:
        counters = _counters(run, *(run.indices(each) for each in (self.lower_bound, self.upper_bound, self.step)))
        return run_parallel_nest(run, self, counters, [run[value] for value in self.init_vals], self._body)


class ForallOp(CoreOp):
    """Runs its body at each point of a box, in any order. Each iteration writes a part of some shared tensors."""

    name, takes, ignored = "scf.forall", Takes.ANYTHING, ("mapping",)
    is_loop = True
    lower_bound = MixedList("dynamicLowerBound", "staticLowerBound")
    upper_bound = MixedList("dynamicUpperBound", "staticUpperBound")
    step = MixedList("dynamicStep", "staticStep")

    def _writes(self) -> Iterator[tuple[Combining, int]]:
        """Each with the number of the tensor that it writes."""
        shared = self.region.arguments.slots()[len(self.step) :]
        for op in _last_op(self.region, InParallelOp).region.ops:
            places = [n for n, each in enumerate(shared) if isinstance(op, Combining) and op.dest is each]
            if not places:
                raise Unsupported(f"{self.name} with a write that has no model")
            yield op, places[0]

    def check_meaning(self) -> None:
        list(self._writes())

    def _stand_in(self, number: int, tensor: Tensor) -> MemRef:
        """A buffer that only tells races: it is never read."""
        element, sizes = self.results[number].type.element, tensor.shape.exact_sizes()
        nothing = Lane(Word.of(element.width, 0))
        return MemRef.of(
            Buffer(
                f"shared {number}",
                Storage.SHARED,
                element,
                sizes,
                dense_strides(sizes),
                lambda _: nothing,
                instance=[integer(id(self))],
            )
        )

    def execute(self, run: Execution) -> list[Tensor]:
        inits = [run[value] for value in self.outputs]
        stand_ins = [self._stand_in(*pair) for pair in enumerate(inits)]

        def body(frame: Execution, indices: Values, shared: Values) -> Values:
            frame.inline(self.region, [*indices, *shared])
            results = list(shared)
            for op, number in self._writes():
                writing = frame.frame(frame.scope)
                writing.state = frame.state
                writing.bind(op.dest, results[number])
                results[number], reach = op.combined(writing)
                note_footprints(writing, stand_ins[number], reach, is_write=True)
            return results

        counters = _counters(run, *(run.indices(each) for each in (self.lower_bound, self.upper_bound, self.step)))
        return run_parallel_nest(run, self, counters, inits, body)
