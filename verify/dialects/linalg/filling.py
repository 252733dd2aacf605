"""`linalg.fill` and `linalg.copy`, on tensors. Each converts its input to the element type of its init."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from verify.asm.printer import Printer
from verify.base.errors import Unsupported
from verify.base.int64 import is_dynamic
from verify.base.releases import release_in, up_to
from verify.dialects.arith.elementwise import is_fixed_width_like, is_integer_like
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.ir.elements import Family
from verify.ir.operation import Field, Operation, Takes, attribute, operand
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import (
    FALSE,
    Bool,
    BoolLike,
    boolean,
    integer,
    is_concrete,
    is_provable,
    ite,
    unknown_bool,
    unknown_int,
)
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def _can_convert(a: Type, b: Type) -> Bool:
    """Whether the body that linalg builds has ops for it, if any are needed."""
    floats = a.element.is_float & b.element.is_float & (a.element.width != b.element.width)
    integers = is_integer_like(a) & is_integer_like(b) & ~b.element.has_family(Family.INDEX)

    def across(x: Type, y: Type) -> Bool:
        return x.element.is_float & is_integer_like(y) & ~y.element.has_family(Family.INDEX)

    to_complex = b.element.is_complex_float & (a.element.is_complex_float | a.element.is_float | is_fixed_width_like(a))
    return a.element.equals(b.element) | floats | integers | across(a, b) | across(b, a) | to_complex


class _Filling(Operation):
    takes = Takes.ELEMENTS
    init_names = ("init",)
    input: Field[Value] = operand()
    init: Field[Value] = operand()

    def verify(self) -> None:
        source, init = self.input.type, self.init.type
        self.expect(init.is_ranked_tensor & (self.type == init), "needs a result of its init's type")
        self.expect(_can_convert(source, init), "needs an input that it can convert", lambda: f"{source} into {init}")

    def results_of(self, run: Execution, read: Callable[[Position], Lane], is_unsigned: Bool) -> list[Tensor]:
        a, b = self.input.type.element, self.type.element
        is_same = is_provable(a.equals(b))

        def at(position: Position) -> Lane:
            lane = read(position)
            if is_same:
                return lane
            # An index is cast with its sign, whatever the op says.
            extends_zero = is_unsigned & ~a.has_family(Family.INDEX) & ~b.has_family(Family.INDEX)
            as_integer = Lane(Word(b.width, ite(extends_zero, lane.bits.unsigned, lane.bits.signed)), lane.poison)
            is_opaque = ~a.is_integer_or_index | ~b.is_integer_or_index
            if is_concrete() and is_opaque:
                raise Unsupported(f"{self.name} converts to or from a float or a complex number")
            inputs = (a.family, a.width, b.family, b.width, ite(is_unsigned, integer(1), integer(0)), lane.bits.signed)
            bits = Word(b.width, unknown_int("converted", *inputs, role=Role.INTERNAL))
            opaque = Lane(bits, lane.poison | unknown_bool("poison(converted)", *inputs, role=Role.INTERNAL))
            return ite(a.equals(b), lane, ite(is_opaque, opaque, as_integer))

        return [Tensor(run[self.init].shape, at)]

    def operands_text(self, printer: Printer) -> str:
        return f"ins({printer.typed([self.input])}) outs({printer.typed([self.init])}) -> {self.type}"


class FillOp(_Filling):
    name = "linalg.fill"

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        note_no_memrefs(fresh)
        type_ = fresh.result_type()
        scalar = fresh.value("input", Type.unknown_element(f"{fresh.prefix}input"))
        fresh.prefer("element", scalar.type == type_.element_type)
        return cls([type_], input=scalar, init=fresh.value("init", type_))

    @classmethod
    def build(cls, input: Value, init: Value) -> Self:
        return cls([init.type], input=input, init=init)

    def verify(self) -> None:
        scalar, element_type = self.input.type, self.init.type.element_type
        self.expect(scalar.is_one_element, "needs a scalar", lambda: scalar)
        same = release_in(up_to(21)) | (scalar == element_type)
        self.expect(same, "needs a scalar of the element type", lambda: f"{scalar} for {element_type}")
        super().verify()

    def execute(self, run: Execution) -> list[Tensor]:
        return self.results_of(run, lambda _: run[self.input].only, FALSE)

    def print(self, printer: Printer) -> str:
        return f"{self.name} {self.operands_text(printer)}"


class CopyOp(_Filling):
    name = "linalg.copy"
    is_unsigned: Field[Bool] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        note_no_memrefs(fresh)
        type_ = fresh.ranked_result_type()
        source = fresh.value("input", fresh.low_rank_type("input"))
        fresh.prefer("input", source.type.is_ranked_tensor & source.type.element.equals(type_.element))
        return cls([type_], input=source, init=fresh.value("init", type_), is_unsigned=fresh.flag("is_unsigned"))

    @classmethod
    def build(cls, input: Value, init: Value, is_unsigned: BoolLike = False) -> Self:
        return cls([init.type], input=input, init=init, is_unsigned=boolean(is_unsigned))

    @property
    def _is_repeated(self) -> Bool:
        return self.input.type.dims.empty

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

    def execute(self, run: Execution) -> list[Tensor]:
        source, shape = run[self.input], run[self.init].shape
        run.undefined_if(~self._is_repeated & ~source.shape.equals(shape), "the operands of linalg.copy differ in size")
        return self.results_of(run, lambda at: ite(self._is_repeated, source.only, source.at(at)), self.is_unsigned)

    def print(self, printer: Printer) -> str:
        cast = "{cast = #linalg.type_fn<cast_unsigned>} " if self.is_unsigned else ""
        return f"{self.name} {cast}{self.operands_text(printer)}"
