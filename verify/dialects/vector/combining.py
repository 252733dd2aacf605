"""What the ops that have a `kind` share. Each combines lanes with ops of arith, as the body of a linalg op would."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, repeat
from math import prod
from typing import Any

from verify.base.releases import MAIN
from verify.definition.attribute_values import EnumValue
from verify.definition.fields import AttributeField
from verify.dialects.vector.base import Masking, Point, VectorOp, selected
from verify.dialects.vector.rounding import never_rounds
from verify.ir.elements import Element
from verify.ir.flags import NO_FAST_MATH
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Block, Operation, Value
from verify.ir.types import Type
from verify.model.rewriter import built_block, create
from verify.ods.snapshot import core_schemas
from verify.semantics.execution import Execution, Takes
from verify.semantics.index_width import choose_index_width
from verify.semantics.reductions import Reduction, exact_at_one_step
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import Bool, Int, all_of, any_of, integer, ite

_ON_INTEGERS: Mapping[str, str] = {
    **{kind: f"arith.{kind}i" for kind in ("add", "mul", "and", "or", "xor")},
    **{kind: f"arith.{kind}" for kind in ("minui", "minsi", "maxui", "maxsi")},
}
_ON_FLOATS: Mapping[str, str] = {
    **{kind: f"arith.{kind}f" for kind in ("add", "mul")},
    **{kind: f"arith.{kind}" for kind in ("minnumf", "maxnumf", "minimumf", "maximumf")},
}


def product_of_values(a: Value, b: Value) -> Value:
    result: Value = create("arith.mulf" if a.type.element.is_float else "arith.muli", a, b).result
    return result


class _Kind(AttributeField):
    """Release 19 has a bit for each kind. A rule sees the numbers of the later releases."""

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        return super().parsed(self.schema, text, result_types, resources)

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        assert isinstance(part, AttributeSchema) and part.type.enum and self.schema.type.enum
        kind, enum = op.fields[self.name], part.type.enum
        if enum == self.schema.type.enum:
            return kind
        number = ZERO
        for name, _, own in enum.cases:
            number = ite(kind == name, integer(own), number)
        return EnumValue(number, enum)


class Combining(VectorOp):
    """Its `block` takes an element of each of `combined_types`, the accumulator's first, and gives the next."""

    takes = Takes.NUMBERS
    kind: Any

    def __init_subclass__(cls) -> None:
        cls.kind = _Kind("kind", schema=core_schemas(cls.name)[MAIN].attributes["kind"])
        cls.kind.name = "kind"
        super().__init_subclass__()

    @property
    def element(self) -> Element:
        return self.results[0].type.element

    @property
    def has_fitting_kind(self) -> Bool:
        """`isSupportedCombiningKind`."""
        on_floats, on_integers = (any_of(self.kind == kind for kind in table) for table in (_ON_FLOATS, _ON_INTEGERS))
        return ite(self.element.is_float, on_floats, self.element.is_integer_or_index & on_integers)

    def verify(self) -> None:
        self.expect_bits(Type(self.argument_elements()[-1]))
        self.expect(self.has_fitting_kind, "needs a kind that its elements have", lambda: self.element)

    def kind_name(self) -> str:
        """Forks."""
        *others, last = _ON_FLOATS if self.element.is_float else _ON_INTEGERS
        return next((kind for kind in others if self.kind == kind), last)

    @property
    def adds_floats(self) -> Bool:
        adds: Bool = self.kind == "add"
        return adds & self.element.is_float

    def combined(self, total: Value, term: Value) -> Value:
        """Builds the op that its kind names."""
        kind = self.kind_name()
        if self.element.is_float:
            op = create(_ON_FLOATS[kind], total, term, fast_math=self.fields.get("fast_math", NO_FAST_MATH))
        else:
            op = create(_ON_INTEGERS[kind], total, term)
        result: Value = op.result
        return result

    def argument_elements(self) -> list[Element]:
        return [self.element, self.element]

    def step(self, *arguments: Value) -> Value:
        """Builds the ops of `block`."""
        return self.combined(*arguments)

    def built(self, step: Callable[..., Value]) -> Block:
        """Its ops take each fork on a type here, since reading a lane must not."""
        choose_index_width()
        elements = self.argument_elements()
        for element in elements:
            element.restrict_to_arithmetic()
        arguments = [Value(Type(element), f"{self.label}.arg{number}") for number, element in enumerate(elements)]
        return built_block(arguments, lambda: [step(*arguments)])

    @cached_property
    def block(self) -> Block:
        return self.built(self.step)

    def block_in(self, run: Execution) -> Block:
        """Which of its `lowerings` it runs."""
        return self.block

    def lowerings(self) -> list[Block]:
        return [self.block]

    def applied(self, run: Execution, where: Point, lanes: Sequence[Lane]) -> Lane:
        """What `block` gives. `where` tells this run of it from the others."""
        return run.enter(self.block_in(run), [*map(Tensor.scalar, lanes)], (), where)[1][0].only

    def reduced(
        self,
        run: Execution,
        masking: Masking | None,
        where: Point,
        ranges: Sequence[Int],
        start: Lane,
        terms: Callable[[Point], Sequence[Lane]],
        mask: Callable[[Point], Lane] | None = None,
    ) -> Lane:
        """The lane of a result at `where`. It takes in the `terms` at each point of `ranges` where `mask` is set."""
        varying = [loop for loop, size in enumerate(ranges) if (size != 1).is_possible]
        taken: dict[object, Sequence[Lane]] = {}

        def step(indices: Point, state: Sequence[Lane]) -> list[Lane]:
            known = dict(zip(varying, indices, strict=True))
            point = [known.get(loop, ZERO) for loop in range(len(ranges))]

            def updated() -> Lane:
                taken[tuple(index.term for index in indices)] = own = terms(point)
                return self.applied(run, (*where, *indices), [state[0], *own])

            return [updated() if mask is None else selected(mask(point), updated, lambda: state[0])]

        reduction = Reduction([ranges[loop] for loop in varying], [self.element], [start], step)
        # The mask is no operand of this op, so only the op around it tells two reductions apart.
        op = masking.op if masking else self
        [lane] = (
            exact_at_one_step(reduction, run.reduced(op, [ZERO, *where], reduction)) if varying else step([], [start])
        )
        if run.is_source and run.mode.is_on_inputs and not run.side.has_reordered:
            run.side.has_reordered = self._order_may_show([[start], *taken.values()])
        return lane

    def _order_may_show(self, terms: Sequence[Sequence[Lane]]) -> bool:
        """Trying some orders, as `is_unordered` does, misses that it may add up halves or fuse a product."""
        if not self.element.is_float or sum(map(len, terms)) <= 2:
            return False
        are_basic = all_of(element.is_basic_float for element in self.argument_elements())
        if not are_basic or not all(lane.bits.raw.is_constant for lanes in terms for lane in lanes):
            return True
        kind = self.kind_name()
        total, *others = (FORMATS[element.float_format.concrete()] for element in self.argument_elements())
        factors = [
            [(form, lane.bits.unsigned.concrete()) for form, lane in zip(own, lanes, strict=True)]
            for lanes, own in zip(terms, chain([[total]], repeat(others)), strict=False)
        ]
        if kind in ("minnumf", "maxnumf"):
            # A signaling NaN may win only if it comes last.
            return any(form.is_nan(bits) and ~bits & form.quiet_nan for term in factors for form, bits in term)
        finite = [
            prod((form.value(bits) for form, bits in term), start=Fraction(1))
            for term in factors
            if not any(form.is_nan(bits) or form.is_infinite(bits) for form, bits in term)
        ]
        return kind in ("add", "mul") and not never_rounds(total, finite, multiplies=kind == "mul")
