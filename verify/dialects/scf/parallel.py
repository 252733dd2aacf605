"""`scf.parallel` and `scf.forall`, with the ops that end their bodies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.definition.draft import Draft
from verify.definition.fields import MixedList, RegionList
from verify.dialects.core import CoreOp
from verify.dialects.scf.loops import expect_inits, sketch_inits
from verify.dialects.scf.regions import RegionOp, arbitrary_region, have_types
from verify.ir.mixed import mixed
from verify.ir.ssa import Block, Operation, Value, workspace
from verify.ir.types import INDEX, Container
from verify.semantics.accesses import Reach, note_footprints
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.execution import Execution
from verify.semantics.iteration.loop import Counter, Values
from verify.semantics.iteration.strategies import run_parallel_nest
from verify.semantics.memrefs import MemRef
from verify.semantics.strides import dense_strides
from verify.semantics.tensors import Lane, Tensor, product_of
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import all_of, integer, is_concrete
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh, Input

_MAX_SHARED = 2


class RunByParent(RegionOp):
    """It says how the results of iterations come together, and the loop around it sees to that."""

    needs_parent = is_run_by_parent = True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        raise Unsupported(f"{cls.name} is matched only as a part of its loop")

    def execute(self, run: Execution) -> list[Tensor]:
        return []


class ReduceOp(RunByParent):
    """Has a region for each operand, which combines that with what other iterations gave."""

    name, terminator = "scf.reduce", "scf.reduce.return"
    reductions = RegionList("reductions")

    def verify(self) -> None:
        self.expect(self.reductions.length == self.operands.length, "needs a region for each operand")
        for block, value in zip(self.reductions, self.operands, strict=True):
            self.expect_region(block, [value.type] * 2, [value.type])


class Combining(Operation):
    """An op in an `scf.forall.in_parallel`, which writes a part of the shared tensor `dest`."""

    @classmethod
    def arbitrary_write(cls, fresh: Fresh, dest: Value) -> Operation:
        """Its most general instance that writes to `dest`."""
        raise NotImplementedError

    def combined(self, run: Execution) -> tuple[Tensor, Reach]:
        """The tensor afterwards, and the elements that it has written."""
        raise NotImplementedError


class InParallelOp(RunByParent):
    """Holds the writes of one iteration to the shared tensors."""

    name, terminator = "scf.forall.in_parallel", ""

    def verify(self) -> None:
        self.expect_region(self.region, [], [])
        self.expect(all(isinstance(op, Combining) for op in self.region.ops), "needs a region of parallel writes")
        for op in self.region.ops:
            op.verify_fully()

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.block(self.region, self.terminator)}"


def counter_count(fresh: Fresh) -> int:
    """Of a parallel loop of the source."""
    state = ir_context()
    state.note_bound("counters", f"up to {state.max_rank}")
    return fresh.choice("counters", [*range(1, state.max_rank + 1), 0])


def _last_op(block: Block, cls: type[RunByParent]) -> Operation:
    if not block.ops or not isinstance(block.ops[-1], cls):
        raise Unsupported(f"a body that ends in no plain {cls.name}")
    return block.ops[-1]


def _is_commutative(reduction: Block) -> bool:
    """Whether it is one such op of its two arguments."""
    if len(reduction.ops) != 1 or not isinstance(op := reduction.ops[0], CoreOp):
        return False
    is_plain = {id(value) for _, value in op.uses()} == set(map(id, reduction.arguments))
    return is_plain and reduction.yielded[0] is op.results[0] and "IsCommutative" in op.schema().traits


class _ParallelLoop(RegionOp):
    is_loop, terminator, ignored = True, "", ("mapping",)

    def expect_body(self, end: type[RunByParent], shared: Sequence[Value]) -> Operation:
        """Gives the op that ends it."""
        count, ops = len(self.step), self.region.ops
        is_whole = (self.lower_bound.length == count) & (self.upper_bound.length == count)
        self.expect(is_whole, "needs two bounds for each step")
        self.expect_region(self.region, [*[INDEX] * count, *(value.type for value in shared)], [])
        self.expect(bool(ops) and isinstance(ops[-1], end), f"needs a body that ends in {end.name}")
        last: Operation = ops[-1]
        last.verify_fully()
        return last

    def counters(self, run: Execution) -> list[Counter]:
        lists = (run.indices(each) for each in (self.lower_bound, self.upper_bound, self.step))
        return Counter.nest(run, zip(*lists, strict=True))


class ParallelOp(_ParallelLoop):
    """Runs its body at each point of a box, in any order."""

    name = "scf.parallel"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh, count, types = draft.fresh, counter_count(draft.fresh), sketch_inits(draft, "init_vals")
        draft.lengths = dict.fromkeys(("lower_bound", "upper_bound", "step"), integer(count))
        body = arbitrary_region(fresh, "body", [INDEX] * count, types)
        regions = [arbitrary_region(fresh, f"reduction{n}", [each] * 2, [each]) for n, each in enumerate(types)]
        end = ReduceOp([], operands=body.yielded, reductions=regions)
        draft.fields["region"] = Block(body.arguments, [*body.ops, end], [])

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("step", all_of(~mixed(step).is_poison for step in self.step))

    def verify(self) -> None:
        self.expect(~self.step.empty, "needs a counter")
        steps = map(mixed, self.step)
        is_positive = all_of(step.is_constant.implies(step.constant_or_junk > 0) for step in steps)
        self.expect(is_positive, "needs constant steps that are positive")
        expect_inits(self, self.init_vals)
        end = self.expect_body(ReduceOp, [])
        self.expect(have_types(end.operands, self.result_types), "needs a reduction of the type of each result")

    def check_meaning(self) -> None:
        _last_op(self.region, ReduceOp)

    def _body(self, frame: Execution, indices: Values, totals: Values) -> Values:
        frame.inline(self.region, indices)
        reduce = _last_op(self.region, ReduceOp)
        parts = zip(reduce.reductions, totals, reduce.operands, strict=True)
        return [frame.inline(block, [total, frame[value]])[0] for block, total, value in parts]

    def execute(self, run: Execution) -> list[Tensor]:
        counters, reductions = self.counters(run), _last_op(self.region, ReduceOp).reductions
        if run.is_source and run.mode.is_on_inputs and not all(map(_is_commutative, reductions)):
            # The few orders that are tried say little of such a reduction's others.
            run.side.has_reordered |= (product_of([counter.count for counter in counters]) > 1).is_possible
        return run_parallel_nest(run, self, counters, [run[value] for value in self.init_vals], self._body)


class ForallOp(_ParallelLoop):
    """Runs its body at each point of a box, in any order. Each iteration writes a part of some shared tensors."""

    name, destination_names = "scf.forall", ("outputs",)
    lower_bound = MixedList("dynamicLowerBound", "staticLowerBound")
    upper_bound = MixedList("dynamicUpperBound", "staticUpperBound")
    step = MixedList("dynamicStep", "staticStep")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        ir_context().note_bound("shared tensors", f"up to {_MAX_SHARED}, each with one write")
        fresh, count = draft.fresh, counter_count(draft.fresh)
        draft.lengths = dict.fromkeys(("lower_bound", "upper_bound", "step"), integer(count))
        outputs = range(fresh.choice("outputs", [*range(1, _MAX_SHARED + 1), 0]))
        draft.result_types = [fresh.low_rank_type(f"result[{n}]", None, Container.RANKED_TENSOR) for n in outputs]
        body = arbitrary_region(fresh, "body", [*[INDEX] * count, *sketch_inits(draft, "outputs")], [])
        insert = workspace().op_class("tensor.parallel_insert_slice")
        assert issubclass(insert, Combining)
        writes = [
            insert.arbitrary_write(Fresh(f"{fresh.prefix}write{n}.", hints=fresh.hints), body.arguments[count + n])
            for n in outputs
        ]
        end = InParallelOp([], region=Block([], writes, []))
        draft.fields["region"] = Block(body.arguments, [*body.ops, end], [])

    def verify(self) -> None:
        expect_inits(self, self.outputs)
        writes, shared = self.expect_body(InParallelOp, self.outputs).region.ops, self._shared
        self.expect(all(any(op.dest is each for each in shared) for op in writes), "needs to write its shared tensors")

    @property
    def _shared(self) -> list[Value]:
        arguments: list[Value] = self.region.arguments.slots()
        return arguments[len(self.step) :]

    def _writes(self) -> Iterator[tuple[Combining, int]]:
        """Each with the number of the tensor that it writes."""
        for op in _last_op(self.region, InParallelOp).region.ops:
            places = [n for n, each in enumerate(self._shared) if isinstance(op, Combining) and op.dest is each]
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
        if not is_concrete() and all(isinstance(value, Input) for value in self.results) and self.results:
            # Both sides of a rule share this producer, so a proof may take it to write anything.
            pairs = zip(self.results, inits, strict=True)
            return [arbitrary(Key("left in", value.name), value.type, [], 0, init.shape) for value, init in pairs]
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

        results = run_parallel_nest(run, self, self.counters(run), inits, body)
        if (outer := run.footprints) is not None:
            # Each iteration of a parallel loop around this one has shared tensors of its own.
            own = {each.backings[0].buffer for each in stand_ins}
            outer[:] = [each for each in outer if each.location.buffer not in own]
        return results
