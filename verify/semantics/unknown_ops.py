"""An op without a model is some function of its operands, attributes and regions, which may be undefined anywhere.

So one in the target gives what one in the source does, if it is given the same. Nothing else is known of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import is_

from attrs import evolve, frozen

from verify.ir.ssa import Block, Value
from verify.ir.types import Type
from verify.semantics.calls import call, hand_out
from verify.semantics.effects import Effects, State
from verify.semantics.execution import Executable, Execution, Takes
from verify.semantics.iteration.frames import overwritten
from verify.semantics.refinement import Differences
from verify.semantics.scopes import NoProof, Purpose, Scope
from verify.semantics.tensors import ONE, ZERO, Tensor, opaque_lane
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.linear import equal
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, ite, unconditionally, unknown_bool, unknown_int

_MAX_CANDIDATES = 6


@frozen(eq=False)
class _Entered:
    """A run of a region, on arguments and a state that stand for all."""

    arguments: Sequence[Tensor]
    start: State
    indices: Sequence[Int]
    condition: Bool
    """The op does run the region on those. Only then does it help that the source is defined."""
    scope: Scope
    yielded: Sequence[Tensor]
    end: State


@frozen(eq=False)
class Instance:
    """One run of such an op in the source."""

    op: UnknownOp
    name: str
    path: Bool
    state: State
    operands: Sequence[Tensor]
    regions: Sequence[_Entered]
    results: Sequence[Tensor]
    """Empty if it is an ordered effect."""
    surroundings: str


class UnknownOp(Executable):
    """The reader makes one for each op that it has no meaning for."""

    name, takes = "an op without a model", Takes.ANYTHING

    def __init__(
        self,
        title: str,
        description: str,
        types: Sequence[Type],
        operands: Sequence[Value],
        regions: Sequence[Block],
        effects: Effects,
        is_speculatable: bool,
    ) -> None:
        """Two with one `description` are the same function. A speculatable one is never undefined."""
        super().__init__(types)
        self.title, self._description, self._operands, self._regions = title, description, operands, regions
        self._effects, self._is_speculatable = effects, is_speculatable

    @property
    def effects(self) -> Effects:
        return self._effects

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    @property
    def is_elementary(self) -> bool:
        """Whether it is a function from scalars to scalars, which a term can stand for."""
        values = (*self._operands, *self.results)
        return not self._effects and not self._regions and all(value.type.is_scalar for value in values)

    def operand_uses(self) -> Iterator[tuple[Bool, Value]]:
        return ((TRUE, value) for value in self._operands)

    def blocks(self) -> list[Block]:
        return list(self._regions)

    def _surroundings(self, run: Execution) -> str:
        """One without operands may ask about the op around it, as `linalg.index` does."""
        return "" if self._operands else run.surroundings

    def _as_term(self, run: Execution) -> list[Tensor]:
        lanes = [run[value].only for value in self._operands]
        args = [
            each for lane in lanes for each in (ite(lane.poison, ONE, ZERO), ite(lane.poison, ZERO, lane.bits.signed))
        ]
        name = self._description
        if not lanes:
            name, args = f"{name} {run.surroundings}", list(run.loop_indices)
        if not self._is_speculatable:
            run.undefined_if(unknown_bool(Key("undefined", name), *args, role=Role.INTERNAL), "it has no model")
        keys = (Key("result", name, str(number)) for number in range(len(self.results)))
        pairs = zip(keys, self.results, strict=True)
        return [Tensor.scalar(opaque_lane(key, value.type.element.width, *args)) for key, value in pairs]

    def _enter(self, run: Execution, block: Block, name: str, like: _Entered | None = None) -> _Entered:
        """`like` is the run of the source's region that one of the target's is compared with."""
        args, outer = run.scope.arguments, run.scope
        if like is None:
            memory = (
                overwritten(run.memory, name, args, TRUE, (), (), is_everywhere=True) if self._effects else run.memory
            )
            start = State(memory, unknown_int(Key("calls", name), *args, role=Role.INTERNAL, low=0))
            keys = (Key("argument", name, str(number)) for number in range(len(block.arguments)))
            pairs = zip(keys, block.arguments, strict=True)
            arguments = [arbitrary(key, value.type, args, len(memory.escaped)) for key, value in pairs]
            indices = [
                unknown_int(Key("index", name, str(loop)), *args, role=Role.INTERNAL, low=0, high=(1 << 63) - 1)
                for loop in range(EXPANSION_LIMIT)
            ]
            condition = unknown_bool(Key("enters", name), *args, role=Role.INTERNAL)
            entry = unknown_int(Key("entry", name), role=Role.POSITION, low=0)
            scope = evolve(outer, calls=[], summaries=[], iteration=(*outer.iteration, entry))
        else:
            memory = evolve(run.memory, outside=like.start.memory.outside) if self._effects else run.memory
            arguments, start, indices, condition = (
                list(like.arguments),
                State(memory, like.start.calls),
                list(like.indices),
                like.condition,
            )
            scope = evolve(outer, calls=[], hazards=[], summaries=like.scope.summaries, iteration=like.scope.iteration)
        scope = evolve(
            scope, path=run.path & condition, name=f"{name} {run.world.next_serial()}", progress={}, plans={}
        )
        frame = run.frame(scope)
        frame.state, frame.loop_indices, frame.surroundings = start, indices, name
        with unconditionally():
            yielded = frame.inline(block, arguments)
            hand_out(frame, yielded)
        return _Entered(arguments, start, indices, condition, scope, yielded, frame.state)

    def _holds(self, run: Execution, path: Bool, claims: Callable[[Differences], None]) -> bool:
        differences = Differences(run.world, is_exact=True)
        claims(differences)
        return run.world.proves(~(path & differences.any()))

    def _regions_refine(self, run: Execution, twin: Instance) -> bool:
        hazards = []
        for number, (old, block) in enumerate(zip(twin.regions, self._regions, strict=True)):
            new = self._enter(run, block, f"{twin.name} region {number}", old)
            memories, peeled = (
                (old.end.memory, new.end.memory),
                [c for each in new.scope.progress.values() for c in each.calls],
            )

            def claims(differences: Differences) -> None:
                differences.calls(old.scope.calls, new.scope.calls, peeled)
                differences.call_counts(old.end, new.end)
                for value, a, b in zip(block.yielded, old.yielded, new.yielded, strict=True):
                    differences.carried(value.type, a, b, memories, old.end.is_alive)
                if self._effects:
                    differences.memory(*memories, old.end.is_alive)

            if new.end.memory.has_bound_since(new.start.memory) or not self._holds(run, new.scope.path, claims):
                return False
            hazards += new.scope.hazards
        run.scope.hazards.extend(hazards)
        return True

    def _is_twin(self, run: Execution, twin: Instance, operands: Sequence[Tensor]) -> bool:
        if self._effects:
            # Its operands, and its place among the effects, are compared as those of any call are.
            is_there = equal(twin.state.calls, run.state.calls).is_possible
            return is_there and self._regions_refine(run, twin)

        def claims(differences: Differences) -> None:
            for value, old, new in zip(self._operands, twin.operands, operands, strict=True):
                differences.carried(value.type, old, new, (twin.state.memory, run.memory))
            if any(value.type.is_memref for value in self._operands):
                # It may give an address, which a buffer can take over from one that has been freed.
                differences.frees(twin.state.memory, run.memory, TRUE)

        if twin.surroundings != self._surroundings(run):
            return False
        is_run = self._is_speculatable or run.world.proves(
            (run.path & run.state.is_alive).implies(twin.path & twin.state.is_alive)
        )
        return is_run and self._holds(run, run.path, claims) and self._regions_refine(run, twin)

    def _twin(self, run: Execution, operands: Sequence[Tensor]) -> Instance:
        found: list[Instance] = run.world.instances.get(self._description, [])
        likeliest = sorted(found, key=lambda each: (each.op.label != self.label, each.path.term is not run.path.term))
        for twin in likeliest[:_MAX_CANDIDATES]:
            try:
                if self._is_twin(run, twin, operands):
                    return twin
            except NoProof as error:
                run.world.note_mismatch(error)
        raise NoProof(f"no {self.title} of the source was shown to be given the same", self.title)

    def _noted(self, run: Execution, operands: Sequence[Tensor]) -> Instance:
        name, is_probe = f"{self.title} {run.world.next_serial()}", run.scope.purpose is not Purpose.PROOF
        alike: list[Instance] = [] if is_probe else run.world.instances.setdefault(self._description, [])
        blocks = [] if is_probe else self._regions
        regions = [self._enter(run, block, f"{name} region {number}") for number, block in enumerate(blocks)]
        results = [
            arbitrary(Key("result", name, str(number)), value.type, run.scope.arguments, len(run.memory.escaped))
            for number, value in enumerate(() if self._effects else self.results)
        ]
        if not self._effects and not self._regions:
            # The same op on the same values, which a pass may well merge.
            earlier = (each for each in alike if each.surroundings == self._surroundings(run))
            results = next((list(each.results) for each in earlier if all(map(is_, each.operands, operands))), results)
        alike.append(Instance(self, name, run.path, run.state, operands, regions, results, self._surroundings(run)))
        return alike[-1]

    def execute(self, run: Execution) -> list[Tensor]:
        run.world.is_abstract = True
        run.side.stack_ops += bool(self._effects) and "alloca" in self.title
        if self.is_elementary:
            return self._as_term(run)
        operands, types = [run[value] for value in self._operands], [value.type for value in self.results]
        hand_out(run, [run[value] for _, value in self.uses()])
        if self._effects and not self._regions:
            return call(run, self._description, self._operands, types, self.title)
        is_compared = not run.is_source and run.scope.purpose is Purpose.PROOF
        instance = self._twin(run, operands) if is_compared else self._noted(run, operands)
        return call(run, instance.name, self._operands, types, self.title) if self._effects else list(instance.results)
