"""`affine.for`, `affine.if` and `affine.parallel`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial, reduce
from itertools import islice
from typing import Any

from verify.asm.constants import read_constant
from verify.asm.maps import read_set
from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.base.int64 import Int64, int64
from verify.base.releases import MAIN, release_in, since
from verify.base.small_vector import SmallVector
from verify.definition.attribute_values import EnumValue, keywords, unknown_value
from verify.definition.draft import Draft
from verify.definition.fields import AttributeField, Field, OperandList, Parts
from verify.dialects.affine.maps import HAS_RESULTS, map_results
from verify.dialects.arith.kinds import ON_FLOATS, ON_INTEGERS, identity_of
from verify.dialects.scf.branch import Branch, either_region
from verify.dialects.scf.loops import expect_inits, sketch_inits
from verify.dialects.scf.parallel import counter_count
from verify.dialects.scf.regions import RegionOp, arbitrary_region
from verify.ir.affine import AffineMap, IntegerSet
from verify.ir.attributes import static_count
from verify.ir.elements import Family
from verify.ir.schema import AttributeSchema, EnumSchema, ValueSchema
from verify.ir.ssa import Block, Operation, Value
from verify.ir.types import INDEX, Type
from verify.model.rewriter import built_block, create
from verify.ods.snapshot import core_schemas
from verify.semantics.accesses import run_with_own_stack
from verify.semantics.execution import Execution
from verify.semantics.iteration.loop import Counter, Loop, Values
from verify.semantics.iteration.strategies import SEVERAL_ITERATIONS, run_loop, run_parallel_nest
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import Bool, Int, all_of, any_of, given, integer, is_concrete, ite
from verify.smt.terms.words import Word

_KINDS = {**ON_INTEGERS, **ON_FLOATS}


def _numbers(run: Execution, map_: AffineMap, operands: Sequence[Value]) -> list[Int]:
    lanes = (run[value].only for value in operands)
    results = map_results(run, map_, [Lane(Word.of(64, lane.bits.signed), lane.poison) for lane in lanes])
    for lane in results:
        run.undefined_if(lane.poison, "a bound or a condition is poison")
    return [lane.bits.signed for lane in results]


def _counters(run: Execution, axes: Iterable[tuple[Sequence[Int], Sequence[Int], Int]]) -> list[Counter]:
    return Counter.nest(run, ((reduce(Int.max, lower), reduce(Int.min, upper), step) for lower, upper, step in axes))


def _inputs(*maps: AffineMap) -> Int64:
    return sum((each.num_dims + each.num_symbols for each in maps), Int64(0))


def _arbitrary_map(draft: Draft, name: str) -> AffineMap:
    state, fresh = ir_context(), draft.fresh
    state.note_bound("maps", f"up to {state.max_rank} dimensions and results, and no symbols")
    return fresh.affine_map(name, fresh.length(f"{name}.dims", state.max_rank))


class _Loop(RegionOp):
    is_loop, terminator = True, "affine.yield"

    def expect_known(self, *maps: AffineMap) -> None:
        """Unknown bounds allow many iterations, and each length of a map would take a path to find that out."""
        if not (is_concrete() or all(each.is_known for each in maps)):
            raise Unsupported(SEVERAL_ITERATIONS, self.name)


class ForOp(_Loop):
    """Counts from the greatest result of one map to the least of another."""

    name = "affine.for"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        for side in ("lower", "upper"):
            draft.fields[f"{side}_bound_map"] = map_ = _arbitrary_map(draft, f"{side}_bound_map")
            draft.lengths[f"{side}_bound_operands"] = map_.num_dims.value
        types = sketch_inits(draft, "inits")
        draft.fields["region"] = arbitrary_region(draft.fresh, "body", [INDEX, *types], types)

    def verify(self) -> None:
        for side in ("lower", "upper"):
            map_, operands = self.fields[f"{side}_bound_map"], self.fields[f"{side}_bound_operands"]
            self.expect(operands.size == _inputs(map_), f"needs an operand for each input of its {side} bound")
            self.expect((map_.results.size > 0) | ~release_in(since(21)), f"needs a result in its {side} bound")
        self.expect((self.step > 0) | ~release_in(MAIN), "needs a positive step")
        expect_inits(self, self.inits)
        self.expect_region(self.region, [INDEX, *self.result_types], self.result_types)

    def check_meaning(self) -> None:
        HAS_RESULTS.impose((self.lower_bound_map.results.size > 0) & (self.upper_bound_map.results.size > 0))

    def execute(self, run: Execution) -> list[Tensor]:
        self.expect_known(self.lower_bound_map, self.upper_bound_map)
        self.check_meaning()
        lower = _numbers(run, self.lower_bound_map, self.lower_bound_operands)
        upper = _numbers(run, self.upper_bound_map, self.upper_bound_operands)
        [counter] = _counters(run, [(lower, upper, self.step.value)])

        def body(frame: Execution, number: Int, values: Values) -> Values:
            return run_with_own_stack(frame, self.region, [counter.value(number), *values])

        inits, types = [run[value] for value in self.inits], self.result_types
        return list(run_loop(run, Loop(self, inits, types, body, counter.count, stride=counter.stride)))


class _Constraints(Field):
    holds = "IntegerSet"

    def coerced(self, given: Any) -> Any:
        if not isinstance(given, IntegerSet):
            raise TypeError(f"expected IntegerSet, got {type(given).__name__}")
        return given

    def unknown(self, draft: Draft) -> Any:
        map_ = _arbitrary_map(draft, self.name)
        # MLIR reads a set without constraints as `0 == 0`.
        given(map_.results.length > 0)
        equations = SmallVector.generated(map_.results.length, partial(draft.fresh.flag, f"{self.name}.is_equation"))
        return IntegerSet(map_, equations)

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        return read_set(text)

    def read(self, parts: Parts) -> Any:
        expect("condition" in parts.attributes, "affine.if needs a condition that is not null")
        return parts.attributes["condition"]


class IfOp(Branch):
    """Picks a region by whether its operands lie in an integer set."""

    name, terminator = "affine.if", "affine.yield"
    condition, arguments = _Constraints("condition"), OperandList("operand0")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        draft.fields["condition"] = condition = cls.condition.unknown(draft)
        draft.fields["arguments"] = draft.fresh.values("arguments", INDEX, size=condition.map.num_dims.value)

    def verify(self) -> None:
        self.expect(self.arguments.size == _inputs(self.condition.map), "needs an operand for each input of its set")
        self.expect(self.arguments.all(lambda value: value.type.is_index), "needs indices")
        super().verify()

    def print(self, printer: Printer) -> str:
        operands, split = list(self.arguments), int(self.condition.map.num_dims)
        applied = f"{self.condition}({printer.names(operands[:split])})[{printer.names(operands[split:])}]"
        return f"{self.name} {applied} {self.then_and_else(printer)}"

    def execute(self, run: Execution) -> list[Tensor]:
        pairs = zip(_numbers(run, self.condition.map, self.arguments), self.condition.equations, strict=True)
        holds = all_of(ite(is_equation, number == 0, number >= 0) for number, is_equation in pairs)
        return either_region(run, holds, self.then_region, self.else_region)


class _Groups(Field):
    """For each counter, how many results of a map are its bounds. MLIR keeps them in a tensor."""

    holds = "list of Int64"

    def coerced(self, given: Any) -> Any:
        return SmallVector[Int64](map(int64, given))

    def read(self, parts: Parts) -> Any:
        expect(self.covers[0] in parts.attributes, f"affine.parallel needs its {self.covers[0]}")
        groups = parts.attributes[self.covers[0]]
        return [Int64(groups.lane(integer(n)).signed) for n in range(static_count(groups.type).concrete())]

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        lengths = [int(length) for length in op.fields[self.name]]
        return read_constant(f"dense<{lengths or ''}> : tensor<{len(lengths)}xi32>", {})


def _in_groups(numbers: Sequence[Int], lengths: Sequence[Int64]) -> list[list[Int]]:
    rest = iter(numbers)
    return [list(islice(rest, int(length))) for length in lengths]


def _renumbered(kind: EnumValue, old: EnumSchema, new: EnumSchema) -> EnumValue:
    """A kind that `new` lacks gets a number past its last."""
    number = integer(len(new.cases))
    for name, _, own in new.cases:
        if (known := old.number(name)) is not None:
            number = ite(kind == known, integer(own), number)
    return EnumValue(number, new)


def _kinds_of(attribute: ValueSchema | AttributeSchema) -> EnumSchema:
    assert isinstance(attribute, AttributeSchema) and attribute.type.item and attribute.type.item.enum
    return attribute.type.item.enum


class _Reductions(AttributeField):
    """Release 22 has numbered the kinds anew. A rule sees its numbers."""

    def read(self, parts: Parts) -> Any:
        old = _kinds_of(parts.schema.attributes["reductions"])
        return [_renumbered(kind, old, _kinds_of(self.schema)) for kind in super().read(parts)]

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return op.reductions.map(lambda kind: _renumbered(kind, _kinds_of(self.schema), _kinds_of(part)))


def _can_reduce(kind: EnumValue, type_: Type) -> Bool:
    def is_among(kinds: str) -> Bool:
        return any_of(kind == each for each in kinds.split())

    is_main, has_family = release_in(MAIN), type_.element.has_family
    is_signless, is_float = has_family(Family.SIGNLESS), type_.element.is_float
    is_integer = is_signless | type_.element.has_sign
    fits = (
        (is_among("addf mulf maximumf minimumf") | (is_main & is_among("maxnumf minnumf"))) & is_float
        | (is_among("addi muli ori andi") | (is_main & is_among("xori"))) & is_integer
        | is_among("maxs mins") & (has_family(Family.SIGNED) | (is_main & is_signless))
        | is_among("maxu minu") & (has_family(Family.UNSIGNED) | (is_main & is_signless))
    )
    return is_among("assign") | (type_.is_scalar & fits)


class ParallelOp(_Loop):
    """Runs its body at each point of a box, in any order, and reduces what that yields."""

    name = "affine.parallel"
    reductions = _Reductions("reductions", schema=core_schemas(name)[MAIN].attributes["reductions"])
    lower_bounds_groups, upper_bounds_groups = _Groups("lowerBoundsGroups"), _Groups("upperBoundsGroups")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh, fields, count, types = draft.fresh, draft.fields, counter_count(draft.fresh), draft.results()
        for side in ("lower", "upper"):
            fields[f"{side}_bounds_map"] = _arbitrary_map(draft, f"{side}_bounds_map")
            fields[f"{side}_bounds_groups"] = [
                fresh.number(f"{side}_bounds_groups[{n}]", low=0, high=ir_context().max_rank) for n in range(count)
            ]
        draft.lengths["map_operands"] = _inputs(fields["lower_bounds_map"], fields["upper_bounds_map"]).value
        fields["steps"] = fresh.numbers("steps", integer(count))
        kind = cls.ods.newest.attributes["reductions"].type.item
        assert kind is not None
        fields["reductions"] = [unknown_value(kind, fresh, f"reductions[{n}]") for n in range(len(types))]
        fields["region"] = arbitrary_region(fresh, "body", [INDEX] * count, types)

    def verify(self) -> None:
        count = len(self.steps)
        for side in ("lower", "upper"):
            map_, groups = self.fields[f"{side}_bounds_map"], self.fields[f"{side}_bounds_groups"]
            self.expect(groups.length == count, f"needs a group of {side} bounds for each step")
            total = sum((length.value for length in groups), integer(0))
            self.expect(groups.all(lambda length: length >= 0) & (total == map_.results.length), "needs other groups")
            self.expect(~groups.contains(0) | ~release_in(since(21)), f"needs a {side} bound for each counter")
        inputs = _inputs(self.lower_bounds_map, self.upper_bounds_map)
        self.expect(self.map_operands.size == inputs, "needs an operand for each input of its maps")
        self.expect(self.reductions.length == len(self.results), "needs a reduction for each result")
        self.expect(all_of(map(_can_reduce, self.reductions, self.result_types)), "needs types that it can reduce")
        self.expect_region(self.region, [INDEX] * count, self.result_types)

    @cached_property
    def _kinds(self) -> list[str]:
        return [keywords(_kinds_of(self.ods.newest.attributes["reductions"]), kind) for kind in self.reductions]

    @cached_property
    def _combiner(self) -> Block:
        totals, values = ([Value(each.type, f"{name}{n}") for n, each in enumerate(self.results)] for name in "ab")
        parts = list(zip(self._kinds, totals, values, strict=True))
        return built_block([*totals, *values], lambda: [create(_KINDS[kind], a, b).result for kind, a, b in parts])

    def lowerings(self) -> list[Block]:
        return [self._combiner]

    def check_meaning(self) -> None:
        HAS_RESULTS.impose(~self.lower_bounds_groups.contains(0) & ~self.upper_bounds_groups.contains(0))
        if "assign" in self._kinds or not all(
            value.type.is_scalar & value.type.element.has_arithmetic for value in self.results
        ):
            raise Unsupported(f"{self.name} with a reduction that has no model")

    def _body(self, frame: Execution, indices: Values, totals: Values) -> Values:
        return frame.inline(self._combiner, [*totals, *frame.inline(self.region, indices)])

    def execute(self, run: Execution) -> list[Tensor]:
        self.expect_known(self.lower_bounds_map, self.upper_bounds_map)
        self.check_meaning()
        operands, split = list(self.map_operands), int(_inputs(self.lower_bounds_map))
        lower = _in_groups(_numbers(run, self.lower_bounds_map, operands[:split]), self.lower_bounds_groups)
        upper = _in_groups(_numbers(run, self.upper_bounds_map, operands[split:]), self.upper_bounds_groups)
        counters = _counters(run, zip(lower, upper, (step.value for step in self.steps), strict=True))
        pairs = zip(self._kinds, self.results, strict=True)
        inits = [Tensor.scalar(Lane(identity_of(kind, value.type.element))) for kind, value in pairs]
        return run_parallel_nest(run, self, counters, inits, self._body)
