"""The structured ops whose name says what their body does: the contractions, and those that work element by element."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from verify.asm.literals import joined
from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.releases import MAIN, release_in
from verify.base.small_vector import SmallVector, seq
from verify.definition.attribute_values import keywords
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts
from verify.dialects.core import define_each
from verify.dialects.linalg.buffers import container_of_inits, is_indexed
from verify.dialects.linalg.implied_bodies import applied_function, arity, converted
from verify.dialects.linalg.structured import Structured
from verify.ir.affine import AffineMap, identity_map, projection_map
from verify.ir.ssa import Value
from verify.ir.types import Container, Type
from verify.ods.snapshot import core_schemas
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import FALSE, all_of, any_of, ite, unknown_int
from verify.symbolic.source import Fresh

_CONTRACTIONS = {
    "dot": "k: k, k, ",
    "matvec": "mk: mk, k, m",
    "vecmat": "nk: k, kn, n",
    "matmul": "mnk: mk, kn, mn",
    "matmul_transpose_a": "mnk: km, kn, mn",
    "matmul_transpose_b": "mnk: mk, nk, mn",
    "quantized_matmul": "mnk: mk, kn, , , mn",
    "mmt4d": "mnkxyz: mkxz, nkyz, mnxy",
    "batch_matvec": "bmk: bmk, bk, bm",
    "batch_vecmat": "bnk: bk, bkn, bn",
    "batch_matmul": "bmnk: bmk, bkn, bmn",
    "batch_matmul_transpose_a": "bmnk: bkm, bkn, bmn",
    "batch_matmul_transpose_b": "bmnk: bmk, bnk, bmn",
    "quantized_batch_matmul": "bmnk: bmk, bkn, , , bmn",
    "batch_mmt4d": "bmnkxyz: bmkxz, bnkyz, bmnxy",
}
"""The loops in their order, then the loops that index each operand."""


_FUNCTIONS = {
    **{
        name: name
        for name in [
            "abs",
            "add",
            "ceil",
            "div",
            "div_unsigned",
            "erf",
            "exp",
            "floor",
            "log",
            "mul",
            "negf",
            "powf",
            "reciprocal",
            "round",
        ]
    },
    **{name: name for name in ["rsqrt", "select", "sqrt", "square", "sub", "tanh"]},
    "max": "max_signed",
    "min": "min_signed",
}
"""For each op that applies one, linalg's name for its function."""


class _OwnMaps(Field):
    """Indexing maps in the place of those that the op's name gives, or None."""

    holds = "list of AffineMap, or None"

    def default(self) -> Any:
        return None

    def coerced(self, given: Any) -> Any:
        return None if given is None else SmallVector(given)

    def unknown(self, draft: Draft) -> Any:
        ir_context().note_bound("indexing maps", "the default ones")

    def read(self, parts: Parts) -> Any:
        return parts.attributes.get(self.name)


class Named(Structured):
    """A structured op whose body, and usually whose maps, follow from its name."""

    def __init_subclass__(cls) -> None:
        # Only some of these ops have the attribute, and `linalg.contract` cannot do without it.
        maps = core_schemas(cls.name).popitem()[1].attributes.get("indexing_maps") if "name" in vars(cls) else None
        if maps and maps.is_optional:
            cls.indexing_maps = _OwnMaps("indexing_maps")
            cls.indexing_maps.name = "indexing_maps"
        super().__init_subclass__()

    indexing_maps: Any

    @classmethod
    def input_ranks(cls, draft: Draft) -> Sequence[int | None]:
        """For each input of the most general instance, the rank that it must have."""
        raise NotImplementedError

    @classmethod
    def output_rank(cls) -> int | None:
        return None

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh = draft.fresh
        indexed = container_of_inits(fresh)

        def operand(name: str, rank: int | None, is_tensor: bool) -> Value:
            container = indexed if is_tensor else None
            type_ = (
                fresh.low_rank_type(name, None, container) if rank is None else fresh.type(name, None, container, rank)
            )
            return fresh.value(name, type_)

        output = operand("out", cls.output_rank(), is_tensor=True)
        inputs = [operand(f"in{number}", rank, bool(rank)) for number, rank in enumerate(cls.input_ranks(draft))]
        draft.result_types = [output.type] * (indexed is Container.RANKED_TENSOR)
        draft.fields |= {"inputs": inputs, "outputs": [output]}

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer(
            "element", all_of(value.type.element.equals(self.outputs[0].type.element) for value in self.inputs)
        )

    def default_maps(self) -> list[AffineMap]:
        raise NotImplementedError

    def input_count(self) -> int:
        raise NotImplementedError

    def make_maps(self) -> list[AffineMap]:
        own = self.fields.get("indexing_maps")
        return list(own) if own is not None and own else self.default_maps()

    def cast_to_result(self, value: Value, type_: Type) -> Value:
        return converted(value, type_, self.cast == "cast_unsigned" if "cast" in self.fields else FALSE)

    def verify(self) -> None:
        self.expect(
            (self.inputs.size == self.input_count()) & (self.outputs.size == 1), "needs other numbers of operands"
        )
        for value in self.operands:
            self.expect(value.type.is_one_element | is_indexed(value.type), "needs scalars and ranked tensors")
            value.type.element.restrict_to_arithmetic()
        if self.fields.get("indexing_maps") is not None and "indexing_maps" in self.ods.late_fields:
            raise Unsupported(f"the verifier of {self.name} has a model for its default indexing maps alone")
        super().verify()

    def print(self, printer: Printer) -> str:
        texts = self.attribute_texts(printer)
        apart = [text for text in texts if text.startswith(("kind =", "indexing_maps ="))]
        attributes = joined(text for text in texts if text not in apart)
        head = " ".join([self.name, *sorted(apart, reverse=True), *[f"{{{attributes}}}"] * bool(attributes)])
        return f"{head}{self.operands_text(printer)}{self.results_text}"


class Multiplying(Named):
    """Adds the product of two elements. With four inputs, the last two are first taken from those."""

    def implied(self, *arguments: Value) -> Value:
        *inputs, total = arguments
        a, b, *zero_points = (self.cast_to_result(value, total.type) for value in inputs)
        if zero_points:
            a, b = applied_function("sub", a, zero_points[0]), applied_function("sub", b, zero_points[1])
        return applied_function("add", total, applied_function("mul", a, b))


class WithLayout(Named):
    """A table gives its loops, and those that index each operand."""

    layout: ClassVar[str]

    @classmethod
    def axes(cls) -> tuple[str, list[str]]:
        loops, _, operands = cls.layout.partition(": ")
        return loops, operands.split(", ")

    @classmethod
    def input_ranks(cls, draft: Draft) -> Sequence[int | None]:
        return list(map(len, cls.axes()[1][:-1]))

    @classmethod
    def output_rank(cls) -> int:
        return len(cls.axes()[1][-1])

    def input_count(self) -> int:
        return len(self.axes()[1]) - 1


class _Contraction(WithLayout, Multiplying):
    def default_maps(self) -> list[AffineMap]:
        loops, operands = self.axes()
        return [projection_map(len(loops), SmallVector(map(loops.index, axes))) for axes in operands]


define_each(_Contraction, "linalg", "layout", _CONTRACTIONS)


class BatchReduceMatmulOp(_Contraction):
    """The sum of a batch of products of matrices."""

    name, layout = "linalg.batch_reduce_matmul", "bmnk: bmk, bkn, mn"

    def verify(self) -> None:
        super().verify()
        # There its body multiplies before it converts the first input.
        is_alike = self.inputs[0].type.element.equals(self.outputs[0].type.element)
        self.expect(~release_in(19) | is_alike, "needs a first input of the result's element type")


class ContractOp(Multiplying):
    """A sum of products, whose indexing maps say which loops are summed over."""

    name = "linalg.contract"

    @classmethod
    def input_ranks(cls, draft: Draft) -> Sequence[int | None]:
        state, fresh = ir_context(), draft.fresh
        state.note_bound("loops", f"0 to {state.max_rank}")
        loops = unknown_int(fresh.key("loops"), role=Role.RANK, low=0, high=state.max_rank)
        draft.fields["indexing_maps"] = [fresh.affine_map(f"map({name})", loops) for name in ("in0", "in1", "out")]
        return None, None

    def input_count(self) -> int:
        return 2

    def make_maps(self) -> list[AffineMap]:
        return list(self.indexing_maps)

    def verify(self) -> None:
        self.expect(self.indexing_maps.size == 3, "needs a map for each operand")
        self.expect(all_of(map_.is_projected_permutation for map_ in self.maps), "needs projected permutations")
        super().verify()
        contracted = []
        for loop in range(ir_context().max_rank):
            a, b, out = (map_.results.any(lambda result: result.dim == loop) for map_ in self.maps)
            self.expect((self.num_loops > loop).implies(ite(out, a | b, a & b)), "needs each loop in two of its maps")
            contracted.append(a & b & ~out)
        self.expect(any_of(contracted), "needs a loop to contract")


class _Elementwise(Named):
    """Applies one function. An input of rank 0 is repeated."""

    function: ClassVar[str]
    casts_inputs: ClassVar[bool] = False

    @classmethod
    def function_of(cls, fields: Mapping[str, Any]) -> str:
        return cls.function

    @classmethod
    def input_ranks(cls, draft: Draft) -> Sequence[int | None]:
        for name in {"fun", "kind"}.intersection(cls.signature):
            draft.fields[name] = cls.ods.fields[name].unknown(draft)
        return [None] * arity(cls.function_of(draft.fields))

    def input_count(self) -> int:
        return arity(self.function_of(self.fields))

    def default_maps(self) -> list[AffineMap]:
        rank = len(self.outputs[0].type.dims)
        return [projection_map(rank, seq(0 if value.type.dims.empty else rank)) for value in self.operands]

    def implied(self, *arguments: Value) -> Value:
        *inputs, old = arguments
        values = [self.cast_to_result(value, old.type) for value in inputs] if self.casts_inputs else inputs
        return applied_function(self.function_of(self.fields), *values)


define_each(_Elementwise, "linalg", "function", _FUNCTIONS)


class _WithNamedFunction(_Elementwise):
    @classmethod
    def function_of(cls, fields: Mapping[str, Any]) -> str:
        [part] = (each for name, each in cls.ods.newest.attributes.items() if name in ("fun", "kind"))
        assert part.type.enum is not None
        return keywords(part.type.enum, fields[part.name])


define_each(_WithNamedFunction, "linalg", "casts_inputs", {"elemwise_unary": True, "elemwise_binary": True})


class ElementwiseOp(_WithNamedFunction):
    """Applies the function that its `kind` names."""

    name = "linalg.elementwise"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        if release_in(MAIN).is_possible:
            ir_context().note_bound("functions", "those of release 22")
        super().sketch(draft)

    def print(self, printer: Printer) -> str:
        text = super().print(printer)
        return text.replace("kind = #linalg.elementwise_kind", "") if release_in(MAIN) else text

    def default_maps(self) -> list[AffineMap]:
        return [identity_map(len(self.outputs[0].type.dims))] * len(self.operands)
