"""`linalg.fill` and `linalg.copy`, on tensors. Each converts its input to the element type of its init."""

from __future__ import annotations

from collections.abc import Callable

from verify.base.int64 import is_dynamic
from verify.base.releases import release_in, up_to
from verify.definition.draft import Draft
from verify.definition.fields import IsCase, Operand
from verify.dialects.linalg.base import Copying
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.dialects.linalg.implied_bodies import can_convert, converted
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import FIRST, Position, Shape
from verify.smt.terms.values import FALSE, Bool
from verify.symbolic.source import Fresh


class _Filling(Copying):
    input, init = Operand("inputs"), Operand("outputs")

    def verify(self) -> None:
        super().verify()
        source, init = self.input.type, self.init.type
        self.expect(can_convert(source, init), "needs an input that it can convert", lambda: f"{source} into {init}")

    def implied(self, *arguments: Value) -> Value:
        return converted(arguments[0], arguments[1].type, self.fields.get("is_unsigned", FALSE))


class FillOp(_Filling):
    """One scalar at each position of the init's shape."""

    name = "linalg.fill"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        note_no_memrefs(draft.fresh)
        draft.result_types = [draft.result]
        draft.types |= {"init": draft.result, "input": Type.unknown_element(f"{draft.fresh.prefix}input")}

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("element", self.input.type == self.type.element_type)

    def verify(self) -> None:
        scalar, element_type = self.input.type, self.init.type.element_type
        self.expect(scalar.is_one_element, "needs a scalar", lambda: scalar)
        same = release_in(up_to(21)) | (scalar == element_type)
        self.expect(same, "needs a scalar of the element type", lambda: f"{scalar} for {element_type}")
        super().verify()

    def input_position(self, run: Execution, shape: Shape) -> Callable[[Position], Position]:
        return lambda _: FIRST


class CopyOp(_Filling):
    """The elements of the input, in the init's type."""

    name, has_low_ranks = "linalg.copy", True
    is_unsigned = IsCase("cast", "cast_unsigned")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        note_no_memrefs(draft.fresh)
        draft.result_types, draft.types["init"] = [draft.result], draft.result

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("input", self.input.type.is_ranked_tensor & self.input.type.element.equals(self.type.element))

    @property
    def _is_repeated(self) -> Bool:
        holds: Bool = self.input.type.dims.empty
        return holds

    def verify(self) -> None:
        super().verify()
        source, init = self.input.type, self.init.type
        self.expect(
            source.is_one_element | source.is_ranked_tensor, "needs a scalar or a ranked tensor", lambda: source
        )
        self.expect(self._is_repeated | (source.dims.length == init.dims.length), "needs tensors of one rank")
        # The sizes are compared only if the loops are all static, and a size of 0 in the init passes.
        agree = source.every_axis(
            lambda i: is_dynamic(init.dims.at(i)) | (init.dims.at(i) == 0) | (init.dims.at(i) == source.dims.at(i))
        )
        self.expect(
            source.has_static_shape.implies(agree), "needs operands of one shape", lambda: f"{source} into {init}"
        )

    def input_position(self, run: Execution, shape: Shape) -> Callable[[Position], Position]:
        differs = ~self._is_repeated & ~run[self.input].shape.equals(shape)
        run.undefined_if(differs, "the operands of linalg.copy differ in size")
        # The coordinates that a tensor of rank 0 does not have count for nothing.
        return lambda position: Position(coordinates=position.coordinates_in(shape))
