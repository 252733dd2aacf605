"""Runs a source and a target on the same inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify.base.int64 import INT64_MAX
from verify.ir.ssa import Block, Value
from verify.semantics.buffers import Storage
from verify.semantics.calls import expose_seals, hand_out
from verify.semantics.execution import Execution
from verify.semantics.memrefs import MemRef
from verify.semantics.refinement import Differences, Violation, argument_name, undefined_ways
from verify.semantics.scopes import Scope
from verify.semantics.sides import Oracle, Side, World
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import TRUE, Bool, all_of


def _finish(run: Execution, results: list[Tensor]) -> None:
    """The caller gets the results, and a function's stack goes."""
    run.side.is_alive = run.state.is_alive
    hand_out(run, results)
    expose_seals(run, [each for each in run.memory.sealed if each.buffer in run.memory.escaped], run.state.calls)
    for buffer in run.memory.escaped.values() if not run.matching.shares_source else ():
        if buffer.is_on_stack:
            run.memory = run.memory.with_freed(buffer, TRUE)


class Comparison:
    """Both sides are blocks with the same arguments. The source runs at once, and the target when it is asked about."""

    def __init__(
        self,
        source: Block,
        target: Block,
        world: World,
        is_observed: Bool = TRUE,
        oracle: Callable[[Side, Side], Oracle] | None = None,
    ) -> None:
        """Unless `is_observed`, nothing reads the results."""
        world.matching.begin(world.mode)
        self.world, self.mode, self.blocks, self._is_observed = world, world.mode, (source, target), is_observed
        self.source = Side(world, is_source=True)
        self.target = Side(world, False, Scope(summaries=self.source.scope.summaries))
        world.oracle = oracle and oracle(self.source, self.target)
        self.arguments = [world.unknown(argument_name(n), value.type) for n, value in enumerate(source.arguments)]
        self.source_run = Execution(self.source)
        self.before = self.source_run.inline(source, self.arguments)
        _finish(self.source_run, self.before)
        self.after: list[Tensor] = []
        # To exclude every choice of the source's, the target must make its own in the ops that both have.
        shares = world.matching.shares_source and not world.mode.opens_choices
        self.target_run = Execution(self.target, self.source_run if shares else None)

    @property
    def is_defined(self) -> Bool:
        """Whether the inputs so far can exist, and the source is defined on them."""
        legal = all_of(tensor.shape.count <= INT64_MAX for _, tensor in self.world.unknowns.values())
        # Only the target may name a global that the source frees through an argument.
        buffers = (memref.backings[0].buffer for memref in self.world.memrefs.values())
        legal &= all_of(~self.source_run.memory.is_freed(each) for each in buffers if each.storage is Storage.GLOBAL)
        return legal & ~self.source_run.undefined

    def _results(self, number: int, old: Value, new: Value) -> tuple[Tensor, Tensor]:
        """In a rule, one side may give a view where the other passes a memref on."""
        held = self.before[number], self.after[number]
        if any(isinstance(each, MemRef) for each in held):
            return self.source_run.memref(old), self.target_run.memref(new)
        return held

    def violations(self) -> Iterator[Violation]:
        """Those of elements come last, and may take for granted that the others do not happen."""
        (source, target), old, new = self.blocks, self.source_run, self.target_run
        for value, tensor in zip(source.arguments, self.arguments, strict=True):
            if self.world.sweeper and value.type.is_scalar:
                self.world.sweeper.noted(tensor.only, value.type.element)
        self.after = new.inline(target, self.arguments)
        _finish(new, self.after)
        self.world.matching.hear_target(self.after, old.__getitem__)
        yield from undefined_ways(new.hazards, {condition.term for condition, _ in old.hazards})
        differences, values = (
            Differences(self.world, is_final=True),
            list(zip(source.yielded, target.yielded, strict=True)),
        )
        differences.calls(old.calls, new.calls, [call for each in new.scope.progress.values() for call in each.calls])
        if self.world.is_abstract:
            differences.call_counts(old.state, new.state)
        tensors = [self._results(number, *pair) for number, pair in enumerate(values)]
        differences.results(values, tensors, self.source.is_alive & self._is_observed, (old.memory, new.memory))
        differences.memory(old.memory, new.memory, self.source.is_alive)
        yield from differences.violations()
