"""`affine.for`, `affine.if` and `affine.parallel`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from itertools import islice
from typing import Any

from verify.asm.maps import read_set
from verify.base.errors import Unsupported
from verify.base.int64 import INT64_MAX
from verify.definition.attribute_values import keywords
from verify.definition.fields import Field, OperandList, Parts
from verify.dialects.affine.maps import map_results
from verify.dialects.arith.kinds import ON_FLOATS, ON_INTEGERS, identity_of
from verify.dialects.core import CoreOp
from verify.dialects.scf.branch import either_region
from verify.ir.affine import AffineMap
from verify.ir.attributes import Attribute, static_count
from verify.ir.schema import AttributeSchema
from verify.ir.ssa import Block, Value
from verify.ir.types import Type
from verify.model.rewriter import built_block, create
from verify.semantics.execution import Execution, Takes
from verify.semantics.iteration.loop import Counter, Loop, Values
from verify.semantics.iteration.strategies import run_loop, run_parallel_nest
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import Int, all_of, integer
from verify.smt.terms.words import Word

_KINDS = {**ON_INTEGERS, **ON_FLOATS}


def _numbers(run: Execution, map_: AffineMap, operands: Sequence[Value]) -> list[Int]:
    lanes = (run[value].only for value in operands)
    results = map_results(run, map_, [Lane(Word.of(64, lane.bits.signed), lane.poison) for lane in lanes])
    for lane in results:
        run.undefined_if(lane.poison, "a bound or a condition is poison")
    return [lane.bits.signed for lane in results]


def _counter(run: Execution, lower: Sequence[Int], upper: Sequence[Int], step: Int) -> Counter:
    return Counter.checked(run, reduce(Int.max, lower), reduce(Int.min, upper), step, integer(64), INT64_MAX)


class ForOp(CoreOp):
    """Counts from the greatest result of one map to the least of another."""

    name, takes = "affine.for", Takes.ANYTHING
    is_loop = True

    def execute(self, run: Execution) -> list[Tensor]:
        lower = _numbers(run, self.lower_bound_map, self.lower_bound_operands)
        counter = _counter(run, lower, _numbers(run, self.upper_bound_map, self.upper_bound_operands), self.step.value)

        def body(frame: Execution, number: Int, values: Values) -> Values:
            return frame.inline(self.region, [counter.value(number), *values])

        inits, types = [run[value] for value in self.inits], [value.type for value in self.results]
        return list(run_loop(run, Loop(self, inits, types, body, counter.count, stride=counter.stride)))


class _Constraints(Field):
    """An integer set: a map, and for each of its results whether it must be zero, and not just not negative."""

    holds = "text"

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        return read_set(text)

    def read(self, parts: Parts) -> Any:
        return parts.attributes["condition"]


class IfOp(CoreOp):
    """Picks a region by whether its operands lie in an integer set."""

    name, takes = "affine.if", Takes.ANYTHING
    condition, arguments = _Constraints("condition"), OperandList("operand0")

    def execute(self, run: Execution) -> list[Tensor]:
        map_, are_equations = self.condition
        pairs = zip(_numbers(run, map_, self.arguments), are_equations, strict=True)
        holds = all_of(number == 0 if is_equation else number >= 0 for number, is_equation in pairs)
        return either_region(run, holds, self.then_region, self.else_region)


def _in_groups(numbers: Sequence[Int], groups: Attribute) -> list[list[Int]]:
    rest, lengths = iter(numbers), (groups.lane(integer(n)) for n in range(static_count(groups.type).concrete()))
    return [list(islice(rest, length.signed.concrete())) for length in lengths]


class ParallelOp(CoreOp):
    """Runs its body at each point of a box, in any order, and reduces what that yields."""

    name, takes = "affine.parallel", Takes.ANYTHING
    is_loop = True

    @cached_property
    def _kinds(self) -> list[str]:
        item = self.schema().attributes["reductions"].type.item
        assert item is not None and item.enum is not None
        return [keywords(item.enum, kind) for kind in self.reductions]

    @cached_property
    def _combiner(self) -> Block:
        totals, values = ([Value(each.type, f"{name}{n}") for n, each in enumerate(self.results)] for name in "ab")
        parts = list(zip(self._kinds, totals, values, strict=True))
        return built_block([*totals, *values], lambda: [create(_KINDS[kind], a, b).result for kind, a, b in parts])

    def lowerings(self) -> list[Block]:
        return [self._combiner]

    def check_meaning(self) -> None:
        if "assign" in self._kinds or not all(
            value.type.is_scalar & value.type.element.has_arithmetic for value in self.results
        ):
            raise Unsupported(f"{self.name} with a reduction that has no model")

    def _body(self, frame: Execution, indices: Values, totals: Values) -> Values:
        return frame.inline(self._combiner, [*totals, *frame.inline(self.region, indices)])

    def execute(self, run: Execution) -> list[Tensor]:
        operands, split = (
            list(self.map_operands),
            int(self.lower_bounds_map.num_dims) + self.lower_bounds_map.num_symbols,
        )
        lower = _in_groups(_numbers(run, self.lower_bounds_map, operands[:split]), self.lower_bounds_groups)
        upper = _in_groups(_numbers(run, self.upper_bounds_map, operands[split:]), self.upper_bounds_groups)
        counters = [
            _counter(run, *each) for each in zip(lower, upper, (step.value for step in self.steps), strict=True)
        ]
        pairs = zip(self._kinds, self.results, strict=True)
        inits = [Tensor.scalar(Lane(identity_of(kind, value.type.element))) for kind, value in pairs]
        return run_parallel_nest(run, self, counters, inits, self._body)
