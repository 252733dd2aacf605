"""Lists of numbers, such as a shape. They are attributes here, though some releases take them as operands."""

from __future__ import annotations

from typing import Any

from verify.asm.literals import joined
from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.base.int64 import Int64
from verify.base.needs import Need
from verify.base.oddities import is_huge, note_oddities
from verify.base.small_vector import SmallVector
from verify.base.unknowns import Unknown
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts
from verify.definition.op import Op
from verify.dialects.arith.constant import ConstantOp
from verify.dialects.tosa.base import ConstShapeOp, TosaOp
from verify.ir.attributes import Attribute, static_count
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation
from verify.ir.types import INDEX, integer_type, ranked_tensor_type
from verify.semantics.execution import Takes
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import integer, unknown_int
from verify.smt.terms.words import Word
from verify.symbolic.source import Input


class NumberList(Field):
    """Some numbers for each axis. Some releases have an attribute, and others an operand that must be constant."""

    holds = "list of Int64"

    def __init__(self, *covers: str, bits: int = 64, per_axis: int = 1) -> None:
        super().__init__(*covers)
        self._bits, self._per_axis = bits, per_axis

    def coerced(self, given: Any) -> Any:
        return SmallVector(given)

    def unknown(self, draft: Draft) -> Any:
        state, fresh, half = ir_context(), draft.fresh, 1 << (self._bits - 1)
        state.note_bound(self.name, "constant")
        key, longest = Key(Unknown.RANK, fresh.prefix + self.name), self._per_axis * state.max_rank
        length = draft.lengths.get(self.name)
        length = unknown_int(key, role=Role.RANK, low=0, high=longest) if length is None else length
        numbers = SmallVector.generated(length, lambda index: fresh.number(self.name, index, low=-half, high=half - 1))
        note_oddities(lambda: {Need.HUGE: numbers.any(lambda number: is_huge(number.value))})
        return numbers

    def read(self, parts: Parts) -> Any:
        if self.name in parts.schema.attributes:
            expect(self.name in parts.attributes, f"{parts.schema.name} needs a {self.name} that is not null")
            return parts.attributes[self.name]
        constant = parts.operands[self.covers[-1]][0].attribute
        if not constant.is_dense:
            raise Unsupported(f"{parts.schema.name} with a {self.covers[-1]} that is not constant")
        return [Int64(constant.lane(integer(at)).signed) for at in range(static_count(constant.type).concrete())]

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        numbers = op.fields[self.name]
        if isinstance(part, AttributeSchema):
            return numbers
        cls, element = (ConstShapeOp, INDEX) if self._bits == 64 else (ConstantOp, integer_type(self._bits))
        type_ = ranked_tensor_type([len(numbers)], element)
        constant = Attribute.listed(type_, lambda offset: Word.of(self._bits, numbers.at(offset).value))
        return [_Spelled(cls([type_], **{cls.constant_field(): constant}))]


class _Spelled(Input):
    """The operand that a release has for a list. It is a constant, and is defined wherever it is first used."""

    def __init__(self, op: Operation) -> None:
        super().__init__(op.type, op.label)
        self.asked_constant, self.constant_op, op.results = op.constant_result(), op, (self,)


class WithLists(TosaOp):
    """An op that has a `NumberList`."""

    takes = Takes.ELEMENTS

    def print(self, printer: Printer) -> str:
        names, types = [], []
        for value in (value for part in self.schema().operands for value in self.stored(part)):
            constant = value.constant_op if isinstance(value, _Spelled) else None
            assert constant is None or isinstance(constant, Op)
            names.append(printer.name(value) if constant is None else printer.define(constant.print(printer)))
            types.append(f"!tosa.shape<{value.type.dims[0]}>" if isinstance(constant, ConstShapeOp) else value.type)
        signature = f"({joined(types)}) -> "
        if attributes := joined(self.attribute_texts(printer)):
            return f'"{self.name}"({joined(names)}) <{{{attributes}}}> : {signature}({self.type})'
        return f"{self.name} {joined(names)} : {signature}{self.type}"
