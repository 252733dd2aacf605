"""Ops that multiply lanes, and add or otherwise combine the products."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from verify.asm.literals import joined
from verify.asm.maps import read_map
from verify.asm.syntax import items
from verify.base.context import ir_context
from verify.base.releases import UP_TO_22, release_in, up_to
from verify.base.restrictions import Restriction
from verify.base.small_vector import SmallVector
from verify.definition.attribute_values import unknown_value
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts
from verify.dialects.math.floats import MathOp
from verify.dialects.vector.axes import Axis, axes_of, same_sizes
from verify.dialects.vector.base import Maskable, Masking, Point, lane_at, restrict, selected, vector_of
from verify.dialects.vector.combining import Combining, product_of_values
from verify.ir.affine import AffineMap
from verify.ir.elements import Element, Family
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Block, Operation, Value
from verify.ir.types import Type
from verify.model.rewriter import create
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import Int, all_of, any_of, given, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh

_WIDER_RESULT = Restriction(
    "contractions",
    "into their factors' type, or a wider one of its sort",
    "a contraction into a type that is no wider form of its factors' has no meaning",
)
_FITTING_ITERATORS = Restriction(
    "iterators",
    "parallel where they index the result",
    "a contraction whose maps do not fit its iterators has no meaning",
)


def _fused(*operands: Value) -> Value:
    result: Value = create("math.fma", *operands).result
    return result


class FMAOp(MathOp):
    """`lhs * rhs + acc`, rounded once."""

    name = "vector.fma"

    def strictly(self, *operands: Word) -> Lane:
        return Lane(Float.multiply_add(*self.floats(operands)).bits)


class OuterProductOp(Combining, Maskable):
    """Each lane of `lhs` times each of `rhs`, which may be a scalar. Floats are added to `acc` with one rounding."""

    name = "vector.outerproduct"
    same_element = ("result", "lhs", "rhs")

    def _factor_axes(self) -> list[Axis]:
        return [*axes_of(self.lhs.type), *axes_of(self.rhs.type)]

    def check_meaning(self) -> None:
        self.restrict_to_scalar_or_vector(self.rhs.type)

    def verify(self) -> None:
        lhs, rhs = self.lhs.type, self.rhs.type
        self.restrict_to_scalar_or_vector(rhs)
        self.expect((lhs.dims.length == 1) & rhs.is_vector.implies(rhs.dims.length == 1), "needs vectors of rank 1")
        self.expect(same_sizes(axes_of(self.type), self._factor_axes()), "needs a result with its operands' sizes")
        is_legal = (rhs.is_vector & lhs.has_scalable_axis).implies(rhs.has_scalable_axis)
        self.expect(is_legal, "needs a scalable rhs for a scalable lhs")
        self.expect(self.acc is None or self.acc.type == self.type, "needs an accumulator of its result's type")
        super().verify()

    def mask_axes(self) -> list[Axis]:
        return axes_of(self.type)

    def argument_elements(self) -> list[Element]:
        return [self.element] * (2 if self.acc is None else 3)

    def step(self, *arguments: Value) -> Value:
        *total, a, b = arguments
        if total and self.adds_floats:
            return _fused(a, b, *total)
        return self.combined(total[0], product_of_values(a, b)) if total else product_of_values(a, b)

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        lhs, rhs, acc = run[self.lhs], run[self.rhs], None if self.acc is None else run[self.acc]
        self.lowerings()
        self.match_lengths(run, self._factor_axes(), axes_of(self.type))

        def lane(point: Point) -> Lane:
            factors = [lane_at(lhs, point[:1]), lane_at(rhs, point[1:])]
            if acc is None:
                return self.applied(run, point, factors)
            old = lane_at(acc, point)
            updated = partial(self.applied, run, point, [old, *factors])
            return selected(lane_at(masking.mask, point), updated, lambda: old) if masking else updated()

        return [vector_of(self.type, lane)]


class _Maps(Field):
    """ODS knows only that it is an array."""

    holds = "list of AffineMap"

    def coerced(self, given: Any) -> Any:
        return SmallVector(given)

    def unknown(self, draft: Draft) -> Any:
        loops = draft.fields["iterator_types"].length
        return [draft.fresh.affine_map(f"{self.name}[{number}]", loops) for number in range(3)]

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        return [read_map(each.strip()) for each in items(text[1:-1])]

    def read(self, parts: Parts) -> Any:
        return parts.attributes[self.name]

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return f"[{joined(op.fields[self.name])}]"


class ContractOp(Combining, Maskable):
    """Combines each lane of `acc` with the products that its maps lead to it. Narrow factors are first extended."""

    name = "vector.contract"
    indexing_maps = _Maps("indexing_maps")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        state, fresh, item = ir_context(), draft.fresh, cls.ods.newest.attributes["iterator_types"].type.item
        assert item is not None
        state.note_bound("maps", f"up to {state.max_rank} dimensions and results, and no symbols")
        loops = fresh.length("iterator_types", state.max_rank)
        kinds = [unknown_value(item, fresh, f"iterator_types[{loop}]") for loop in range(loops.concrete())]
        draft.fields["iterator_types"] = SmallVector(kinds)
        draft.type("rhs", draft.type("lhs").element)
        draft.result_types = [draft.type("acc")]

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("element", self.lhs.type.element.equals(self.element))

    def _verify_maps(self) -> None:
        self.expect(self.indexing_maps.length == 3, "needs a map for each operand")
        for map_, value in zip(self.indexing_maps, (self.lhs, self.rhs, self.acc), strict=True):
            fits = (map_.num_dims == self.iterator_types.size) & (map_.results.length == value.type.dims.length)
            self.expect(fits & (not map_.num_symbols), "needs maps from its iterators to its operands' axes")
            self.expect(map_.is_projected_permutation, "needs maps that are projected permutations")

    def _size_along(self, loop: int, operand: int) -> Int:
        """0 if the loop does not index it."""
        dims, size = (self.lhs, self.rhs, self.acc)[operand].type.dims, ZERO
        for axis, (present, result) in enumerate(self.indexing_maps[operand].results.entries()):
            size = ite(present & (result.dim == loop), dims.at(axis).value, size)
        return size

    def verify(self) -> None:
        element, acc = self.lhs.type.element, self.acc.type
        self.expect(element.equals(self.rhs.type.element) & ~element.has_sign, "needs signless factors of one type")
        self.restrict_to_scalar_or_vector(acc)
        self.expect(acc == self.type, "needs an accumulator of its result's type")
        self._verify_maps()

        contracted, free, unused = [], [], []
        for loop, kind in enumerate(self.iterator_types):
            left, right, kept = (self._size_along(loop, operand) for operand in range(3))
            size, is_shared = left.max(right), (left > 0) & (right > 0)
            self.expect(is_shared.implies(left == right) & (kept > 0).implies(kept == size), "needs sizes that agree")
            is_legal = release_in(UP_TO_22) | is_shared | (kind == "parallel")
            self.expect(is_legal, "needs each iterator that reduces to index both factors")
            contracted.append(is_shared & (kind == "reduction"))
            free.append((size > 0) & ~contracted[-1])
            unused.append(size == 0)
        self.expect(any_of(contracted), "needs an iterator to contract")
        self.expect(any_of(free) == acc.is_vector, "needs a vector result if and only if an axis is left")
        self.expect(~any_of(unused) | (acc.is_scalar & release_in(up_to(20))), "needs each iterator to index a factor")
        super().verify()

    def _loops_by_operand(self) -> list[list[int]]:
        """The loop that indexes each axis of `lhs`, `rhs` and `acc`. Forks."""
        maps: list[AffineMap] = self.indexing_maps
        return [[result.dim.concrete() for result in map_.results] for map_ in maps]

    def _loop_axes(self) -> dict[int, Axis]:
        pairs = zip(self._loops_by_operand(), (self.lhs, self.rhs), strict=False)
        return {loop: axis for loops, value in pairs for loop, axis in zip(loops, axes_of(value.type), strict=True)}

    def mask_axes(self) -> list[Axis]:
        return [axis for _, axis in sorted(self._loop_axes().items())]

    def check_meaning(self) -> None:
        self.restrict_to_scalar_or_vector(self.acc.type)
        own, wanted = self.lhs.type.element, self.element
        integers = own.has_family(Family.SIGNLESS) & wanted.has_family(Family.SIGNLESS)
        is_wider = (integers | (own.is_float & wanted.is_float)) & (own.width < wanted.width)
        restrict(_WIDER_RESULT, own.equals(wanted) | is_wider)
        fitting = []
        for loop, kind in enumerate(self.iterator_types):
            left, right, kept = (self._size_along(loop, operand) for operand in range(3))
            size = left.max(right)
            fitting.append((size == 1) | ((size > 0) & ((kind == "parallel") == (kept > 0))))
        restrict(_FITTING_ITERATORS, all_of(fitting))

    def argument_elements(self) -> list[Element]:
        return [self.element, self.lhs.type.element, self.rhs.type.element]

    def _extended(self, value: Value) -> Value:
        if value.type.element.equals(self.element):
            return value
        name = "arith.extf" if self.element.is_float else "arith.extsi"
        extended: Value = create(name, Type(self.element), value).result
        return extended

    def step(self, *arguments: Value) -> Value:
        total, *factors = arguments
        return self.combined(total, product_of_values(*map(self._extended, factors)))

    @cached_property
    def _fused_block(self) -> Block:
        return self.built(lambda total, *factors: _fused(*map(self._extended, factors), total))

    def lowerings(self) -> list[Block]:
        return [self.block, self._fused_block] if self.adds_floats else [self.block]

    def block_in(self, run: Execution) -> Block:
        """It may fuse each product with its sum. In a source, it does so where that is what it was lowered to."""
        has = run.matching.target_has
        is_fused = run.is_source and not has(self.name) and (has("math.fma") or has(FMAOp.name))
        return self.lowerings()[-1] if is_fused else self.block

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        self.check_meaning()
        lhs, rhs, acc, axes = run[self.lhs], run[self.rhs], run[self.acc], self.mask_axes()
        # This follows from the verifier, but a path may be explored before that is seen.
        given(self.iterator_types.size == len(axes))
        self.lowerings()
        left, right, kept = loops_by_operand = self._loops_by_operand()
        for loops, value in zip(loops_by_operand, (self.lhs, self.rhs, self.acc), strict=True):
            self.match_lengths(run, [axes[loop] for loop in loops], axes_of(value.type))
        reduced = [loop for loop in range(len(axes)) if loop not in kept]

        def lane(where: Point) -> Lane:
            def at(vector: Tensor, loops: Sequence[int], point: Point) -> Lane:
                indices = dict(zip((*kept, *reduced), (*where, *point), strict=True))
                return lane_at(vector, [indices[loop] for loop in loops])

            def factors(point: Point) -> list[Lane]:
                return [at(lhs, left, point), at(rhs, right, point)]

            ranges = [axes[loop].length for loop in reduced]
            mask = partial(at, masking.mask, range(len(axes))) if masking else None
            return self.reduced(run, masking, where, ranges, lane_at(acc, where), factors, mask)

        return [vector_of(self.type, lane)]
