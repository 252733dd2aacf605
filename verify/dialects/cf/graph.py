"""A region of several blocks. Its branches are edges here, and no ops. Each of its cycles is a loop with a test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from verify.base.errors import Unsupported
from verify.ir.ssa import Block, Value
from verify.ir.types import I1, Type
from verify.semantics.effects import Effects
from verify.semantics.execution import Executable, Execution, Takes
from verify.semantics.iteration.loop import Loop, Values
from verify.semantics.iteration.strategies import run_loop
from verify.semantics.tensors import Lane, Tensor
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, any_of, ite, only_if
from verify.smt.terms.words import Word

EXIT = -1
"""Stands for a block whose arguments are the region's results."""


@frozen
class Edge:
    """A branch to `target`. It passes some of the values that its block yields."""

    target: int
    values: range
    case: int | None = None
    """The first value that the block yields picks the edge that has it. None for the last, which takes the rest."""


Arrivals = dict[int, list[tuple[Bool, Values]]]
"""For each block, when it is branched to, and with what."""


def _merged(arrivals: Sequence[tuple[Bool, Values]]) -> tuple[Bool, Values]:
    values = arrivals[-1][1]
    for taken, own in arrivals[:-1]:
        values = [ite(taken, *pair) for pair in zip(own, values, strict=True)]
    return any_of(taken for taken, _ in arrivals), values


class Graph(Executable):
    """Each of its blocks comes after all that dominate it. The first is the entry, and has no arguments."""

    name, takes, effects = "a region with branches", Takes.ANYTHING, Effects.READS
    is_loop = True

    def __init__(self, types: Sequence[Type], blocks: Sequence[Block], edges: Sequence[Sequence[Edge]]) -> None:
        super().__init__(types)
        self._blocks, self._edges = blocks, edges
        headers = {edge.target for number, own in enumerate(edges) for edge in own if 0 <= edge.target <= number}
        self._loops = {header: self._cycle(header) for header in headers}

    def _cycle(self, header: int) -> list[int]:
        """The blocks from which `header` is reached again."""
        before = defaultdict(list)
        for number, own in enumerate(self._edges):
            for edge in own:
                before[edge.target].append(number)
        found = [header, *(each for each in dict.fromkeys(before[header]) if each > header)]
        for number in found:
            found += [each for each in dict.fromkeys(before[number]) if each not in found and number != header]
        if min(found) < header:
            raise Unsupported("a cycle of branches with two ways in", "cf.br")
        return sorted(found)

    def blocks(self) -> list[Block]:
        return list(self._blocks)

    @cached_property
    def _defined(self) -> list[list[Value]]:
        return [[*block.arguments, *(value for op in block.ops for value in op.results)] for block in self._blocks]

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        own = {id(value) for values in self._defined for value in values}
        return (use for use in super().uses() if id(use[1]) not in own)

    def _types(self, target: int) -> list[Type]:
        return [value.type for value in (self.results if target == EXIT else self._blocks[target].arguments)]

    def _branches(self, run: Execution, number: int, values: Values) -> Iterator[tuple[int, Bool, Values]]:
        yielded, remains = run.inline(self._blocks[number], values), TRUE
        for edge in self._edges[number]:
            taken = remains
            if edge.case is not None:
                run.undefined_if(yielded[0].only.poison, "a branch condition is poison")
                taken &= yielded[0].only.bits.equals(edge.case)
            remains &= ~taken
            yield edge.target, taken, [yielded[place] for place in edge.values]

    def _walk(self, run: Execution, numbers: Sequence[int], values: Values, is_cycle: bool) -> Arrivals:
        """Runs some blocks once, from the first. Gives the branches that leave them, or go back to the first."""
        arrivals: Arrivals = defaultdict(list, {numbers[0]: [(TRUE, values)]})
        for number in numbers:
            if not arrivals.get(number):
                continue
            reached, arguments = _merged(arrivals.pop(number))
            is_header = number in self._loops and not (is_cycle and number == numbers[0])
            with only_if(reached):
                branches = list((self._looped if is_header else self._branches)(run, number, arguments))
            for target, taken, passed in branches:
                if (reached & taken).is_possible:
                    arrivals[target].append((reached & taken, passed))
        return arrivals

    def _looped(self, run: Execution, header: int, inits: Values) -> Iterator[tuple[int, Bool, Values]]:
        numbers = self._loops[header]
        exits = sorted({edge.target for number in numbers for edge in self._edges[number]} - set(numbers))
        read = {id(value) for n, block in enumerate(self._blocks) if n not in numbers for _, value in block.uses()}
        kept = [value for number in numbers for value in self._defined[number] if id(value) in read]

        def unread(type_: Type) -> Tensor:
            return arbitrary(Key("unread"), type_, (), 0)

        def test(frame: Execution, values: Values) -> tuple[Bool, Values]:
            """It passes on the arguments of each branch, whether each way out is taken, and what later blocks read."""
            arrivals, passed, goes_on = self._walk(frame, numbers, values, is_cycle=True), list[Tensor](), FALSE
            for target in (header, *exits):
                taken, own = _merged(arrivals.get(target) or [(FALSE, list(map(unread, self._types(target))))])
                goes_on = taken if target == header else goes_on
                passed += [*own, Tensor.scalar(Lane(Word.of_bool(taken)))]
            return goes_on, [*passed, *(frame[value] if frame.has_run(value) else unread(value.type) for value in kept)]

        def body(frame: Execution, number: Int, values: Values) -> Values:
            return values[: len(inits)]

        passed = iter(run_loop(run, Loop(self, inits, self._types(header), body, test=test, axis=header)))
        for target in (header, *exits):
            *own, taken = (next(passed) for _ in (*self._types(target), I1))
            if target != header:
                yield target, ~taken.only.bits.equals(0), own
        for value in kept:
            run.bind(value, next(passed))

    def execute(self, run: Execution) -> list[Tensor]:
        arrivals = self._walk(run, range(len(self._blocks)), [], is_cycle=False)
        if not arrivals.get(EXIT):
            return [arbitrary(Key("unread"), value.type, (), 0) for value in self.results]
        return list(_merged(arrivals[EXIT])[1])
