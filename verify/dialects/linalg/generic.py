"""The structured ops whose body is written out: `linalg.generic`, `linalg.map` and `linalg.reduce`."""

from __future__ import annotations

from typing import Any

from verify.asm.literals import joined
from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.base.faults import expect
from verify.base.int64 import Int64
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector, are_distinct_below, count, seq
from verify.definition.attribute_values import coerced
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts, Region
from verify.dialects.linalg.base import argument_type
from verify.dialects.linalg.body import arbitrary_body, only_yields
from verify.dialects.linalg.buffers import container_of_inits, note_no_memrefs
from verify.dialects.linalg.structured import Structured
from verify.ir.affine import AffineMap, identity_map, projection_map
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation, Value
from verify.ir.types import Container, Type
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import FALSE, Bool, all_of, any_of, boolean, unknown_int
from verify.symbolic.source import Fresh

_INPUT_COUNTS, _OUTPUT_COUNTS = (1, 2, 3, 0), (1, 2, 0)


def _tensors(fresh: Fresh, stem: str, count: int, container: Container = Container.RANKED_TENSOR) -> list[Value]:
    names = (f"{stem}{number}" for number in range(count))
    return [fresh.value(name, fresh.low_rank_type(name, container=container)) for name in names]


class _Iterators(Field):
    """For each loop, whether it is a reduction."""

    holds = "list of Bool: is it a reduction"

    def read(self, parts: Parts) -> Any:
        expect(self.name in parts.attributes, "linalg.generic needs iterator_types that are not null")
        return parts.attributes[self.name].map(lambda kind: kind == "reduction")

    def coerced(self, given: Any) -> Any:
        return SmallVector(given)

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        assert isinstance(part, AttributeSchema)
        return coerced(part.type, op.iterator_types.map(lambda is_reduction: Int64(count([is_reduction]))))


class _WithBody(Structured):
    body = Region("region", "combiner", "mapper")

    def _print_with_parameters(self, printer: Printer, attributes: str = "") -> str:
        head = f"{self.name}{self.operands_text(printer)}{attributes} ({printer.parameters_of(self.body)})"
        return f"{head} {printer.block(self.body, 'linalg.yield', has_label=False)}"


class GenericOp(_WithBody):
    """A loop nest that spells out all of its parts: indexing maps, iterator types and body."""

    name = "linalg.generic"
    is_special_case, builder_takes_types = False, True
    iterator_types = _Iterators("iterator_types")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        state, fresh = ir_context(), draft.fresh
        container = container_of_inits(fresh)
        state.note_bound("operands", f"up to {max(_INPUT_COUNTS)} inputs and {max(_OUTPUT_COUNTS)} outputs")
        state.note_bound("loops", f"0 to {state.max_rank}")
        outputs = _tensors(fresh, "out", fresh.choice("outputs", _OUTPUT_COUNTS), container)
        names = [f"in{number}" for number in range(fresh.choice("inputs", _INPUT_COUNTS))]
        inputs = [fresh.value(name, fresh.low_rank_type(name)) for name in names]
        names += [f"out{number}" for number in range(len(outputs))]
        loops = unknown_int(fresh.key("loops"), role=Role.RANK, low=0, high=state.max_rank)
        draft.result_types = [output.type for output in outputs if container is Container.RANKED_TENSOR]
        draft.fields = {
            "inputs": inputs,
            "outputs": outputs,
            "indexing_maps": [fresh.affine_map(f"map({name})", loops) for name in names],
            "iterator_types": SmallVector.generated(loops, lambda loop: fresh.flag("reduction", loop)),
            "body": arbitrary_body(
                fresh, [argument_type(each.type) for each in inputs + outputs], len(outputs), Int64(loops)
            ),
        }

    def make_maps(self) -> list[AffineMap]:
        return list(self.indexing_maps)

    def is_parallel(self, loop: int) -> Bool:
        kinds = self.iterator_types
        return (kinds.length > loop) & ~kinds.at(loop) if kinds.length.term.high > loop else FALSE

    @property
    def result_types(self) -> list[Type]:
        return [result.type for result in self.results]

    @property
    def num_loops(self) -> Int64:
        number: Int64 = self.iterator_types.size
        return number

    @property
    def has_pure_tensor_semantics(self) -> Bool:
        return any_of(value.type.is_tensor for value in self.operands)

    @property
    def is_single_input_output(self) -> Bool:
        return boolean(len(self.inputs) == len(self.outputs) == 1)

    @property
    def is_single_yield_op(self) -> Bool:
        """The body only yields the element of the one input."""
        if not self.is_single_input_output:
            return FALSE
        return only_yields(self.body) & (bool(self.body.ops) or self.body.yielded[0] is self.body.arguments[0])

    @property
    def is_all_parallel_loops(self) -> Bool:
        holds: Bool = self.iterator_types.all(lambda is_reduction: ~is_reduction)
        return holds

    def verify(self) -> None:
        self.expect(
            self.has_pure_tensor_semantics | (not self.operands or self.is_on_buffers),
            "needs a tensor among its operands",
        )
        super().verify()

    def print(self, printer: Printer) -> str:
        kinds = joined('"reduction"' if kind else '"parallel"' for kind in self.iterator_types)
        # Without operands, the parser would take the region for a dictionary of attributes.
        lists, results = self.operands_text(printer) or " {}", f" -> ({types_of(self.results)})" * bool(self.results)
        return (
            f"{self.name} {{\n    indexing_maps = [{joined(self.indexing_maps)}],\n    iterator_types = [{kinds}]}}\n"
            f"   {lists} {printer.block(self.body, 'linalg.yield')}{results}"
        )


class MapOp(_WithBody):
    """Applies its body to the inputs' elements at each position."""

    name, init_names = "linalg.map", ("init",)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh = draft.fresh
        note_no_memrefs(fresh)
        ir_context().note_bound("operands", f"up to {max(_INPUT_COUNTS)} inputs")
        [init], inputs = _tensors(fresh, "out", 1), _tensors(fresh, "in", fresh.choice("inputs", _INPUT_COUNTS))
        types = [value.type.element_type for value in (*inputs, init)]
        body = arbitrary_body(fresh, types, 1, init.type.dims.size, reads_outputs=bool(release_in(since(22))))
        draft.result_types, draft.fields = [init.type], {"inputs": inputs, "init": init, "body": body}

    def make_maps(self) -> list[AffineMap]:
        return [identity_map(len(self.init.type.dims))] * len(self.operands)

    def body_operands(self) -> list[Value]:
        return self.operands if release_in(since(22)) else self.input_values

    def verify(self) -> None:
        self.expect(
            all_of(value.type.dims == self.init.type.dims for value in self.inputs), "needs operands of one shape"
        )
        super().verify()

    def print(self, printer: Printer) -> str:
        return self._print_with_parameters(printer)


class ReduceOp(_WithBody):
    """Combines the elements along `dimensions` by its body, starting from the inits."""

    name, init_names = "linalg.reduce", ("inits",)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh = draft.fresh
        note_no_memrefs(fresh)
        ir_context().note_bound("operands", "up to 2 inputs")
        pairs = fresh.choice("inputs", (1, 2))
        inputs, inits = _tensors(fresh, "in", pairs), _tensors(fresh, "out", pairs)
        body = arbitrary_body(
            fresh, [each.type.element_type for each in inputs + inits], pairs, inputs[0].type.dims.size
        )
        draft.result_types, draft.fields = (
            [init.type for init in inits],
            {"inputs": inputs, "inits": inits, "body": body},
        )

    @property
    def _kept_axes(self) -> SmallVector[Int64]:
        dimensions = self.dimensions
        return seq(len(self.inputs[0].type.dims)).filter(lambda axis: ~dimensions.contains(axis))

    def make_maps(self) -> list[AffineMap]:
        rank = len(self.inputs[0].type.dims)
        return [identity_map(rank)] * len(self.inputs) + [projection_map(rank, self._kept_axes)] * len(self.inits)

    def verify(self) -> None:
        self.expect((self.inputs.size == self.inits.size) & ~self.inputs.empty, "needs an init for each input")
        whole = SmallVector[Int64](self.inputs[0].type.dims)
        self.expect(self.dimensions.length <= len(whole), "needs no more dimensions than its inputs have")
        dimensions = self.dimensions
        self.expect(
            are_distinct_below(dimensions, whole.length) & (dimensions == dimensions.sorted()), "needs axes, in order"
        )
        reduced = self._kept_axes.map(lambda axis: whole.at(axis.value))
        self.expect(all_of(value.type.dims == whole for value in self.inputs), "needs inputs of one shape")
        self.expect(all_of(value.type.dims == reduced for value in self.inits), "needs inits of the reduced shape")
        super().verify()

    def print(self, printer: Printer) -> str:
        return self._print_with_parameters(printer, f" dimensions = {self.dimensions}")
