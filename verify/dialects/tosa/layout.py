"""`tosa.reshape` and `tosa.transpose`. Their lists are attributes here, though some releases take them as operands."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import zip_longest
from math import prod
from typing import Any, Self

from verify.asm.printer import Printer, joined
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64, is_dynamic
from verify.base.releases import release_in, since, up_to
from verify.base.small_vector import SmallVector, count, is_permutation, pick, seq
from verify.dialects.tosa.base import TosaOp, bounded, low_rank_value, result_type, unchecked_element
from verify.ir.attributes import static_count
from verify.ir.operation import Field, Takes, attribute, operand
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, all_of, any_of, given, integer, ite, only_if, unknown_int
from verify.symbolic.source import Fresh


def _per_axis(fresh: Fresh, name: str, bits: int) -> SmallVector[Int64]:
    state, half = ir_context(), 1 << (bits - 1)
    state.bounds[name] = "constant"
    length = unknown_int(f"rank({fresh.prefix}{name})", role=Role.RANK, low=0, high=state.max_rank)
    return SmallVector.generated(length, lambda index: fresh.number(name, index, low=-half, high=half - 1))


def _read_list(op: Reading, attribute: str) -> list[int]:
    if op.has(attribute):
        return op.numbers(attribute)
    constant = op.operands[1].attribute
    if not constant.is_dense:
        raise Unsupported(f"{op.name} with a second operand that is not constant")
    return [constant.lane(integer(at)).signed.concrete() for at in range(static_count(constant.type).concrete())]


def _array(element: str, numbers: SmallVector[Int64]) -> str:
    return f"array<{element}: {joined(numbers)}>" if numbers else f"array<{element}>"


def _dense(element: str, numbers: SmallVector[Int64]) -> tuple[str, str]:
    type_ = f"tensor<{len(numbers)}x{element}>"
    return f"dense<{numbers if numbers else ''}> : {type_}", type_


def _is_inferred(size: Int64) -> Bool:
    return (size == -1) | is_dynamic(size)


def _common_factors_cancel(a: Shape, b: Shape) -> Bool:
    """True of any two shapes: with as many elements and no common 0, they do not differ in just one size.

    The solver does not find this among the products by itself.
    """
    differences = count(x != y for x, y in zip_longest(a.sizes(), b.sizes(), fillvalue=ONE))
    common_zero = any_of((x == 0) & (y == 0) for x, y in zip(a.sizes(), b.sizes(), strict=False))
    return (a.count != b.count) | common_zero | (differences != 1)


class ReshapeOp(TosaOp):
    name = "tosa.reshape"
    takes = Takes.ELEMENTS
    input1: Field[Value] = operand()
    new_shape: Field[SmallVector[Int64]] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = result_type(fresh)
        input1 = low_rank_value(fresh, "input1", type_.element)
        new_shape = _per_axis(fresh, "new_shape", 64)
        fresh.prefer("new_shape", new_shape.all(lambda size: size > 0))
        return cls([type_], input1=input1, new_shape=new_shape)

    @classmethod
    def build(cls, type_: Type, input1: Value, new_shape: Iterable[Any]) -> Self:
        return cls([type_], input1=input1, new_shape=SmallVector(new_shape))

    @property
    def _has_legal_sizes(self) -> Bool:
        return self.new_shape.all(lambda size: (size >= 0) | _is_inferred(size))

    def _count(self, test: Callable[[Int64], Bool]) -> Int:
        return count(present & test(size) for present, size in self.new_shape.entries())

    def _product(self, test: Callable[[Int64], Bool]) -> Int:
        return prod(
            (ite(present & test(size), size.value, ONE) for present, size in self.new_shape.entries()), start=ONE
        )

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls.build(op.result_types[0], op.operands[0], _read_list(op, "new_shape"))

    def verify(self) -> None:
        source, result, sizes = self.input1.type, self.type, self.new_shape
        self.expect_tensors(may_be_empty_in=())
        self.expect(result.has_rank | release_in(since(21)), "needs a ranked result")
        divides_by_zero = source.has_static_shape & sizes.contains(0) & sizes.any(_is_inferred)
        require(~divides_by_zero, "inferring a size needs the others not to be 0", lambda: sizes)
        self.expect_one_element_type([source, result])
        self.expect(self._count(lambda size: size == -1) <= 1, "needs at most one size of -1", lambda: sizes)
        with only_if(result.has_rank):
            self._verify_sizes()

    def _verify_sizes(self) -> None:
        source, result, sizes = self.input1.type, self.type, self.new_shape
        self.expect(sizes.length == result.dims.length, "needs a size for each axis of its result", lambda: sizes)
        self.expect(release_in(19) | self._has_legal_sizes, "needs legal sizes", lambda: sizes)
        agree = sizes.all(
            lambda size, dim: (
                (size == dim) | (size == -1) | is_dynamic(dim) | (is_dynamic(size) & release_in(since(21)))
            ),
            result.dims,
        )
        self.expect(agree, "needs a result of its new shape", lambda: f"{result} for {sizes}")
        total, listed = static_count(source), self._product(lambda size: size > 0)
        as_typed = ~result.has_static_shape | (total == static_count(result))
        as_listed = release_in(19) | ite(sizes.all(lambda size: size > 0), listed == total, listed <= total)
        keeps_count = source.has_static_shape.implies(as_typed & as_listed)
        self.expect(keeps_count, "needs to keep the number of elements", lambda: f"{source} into {sizes}")

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.input1]
        before = bounded(source.shape)
        total, known = before.count, self._product(lambda size: size >= 0)
        inferred = self._count(lambda size: size < 0)
        sizes = [ite(size >= 0, size.value, total // known.max(1)) for size in self.new_shape.slots()]
        shape = Shape.of([size.max(0) for size in sizes], self.new_shape.length)
        given(_common_factors_cancel(before, shape))
        determined = self._has_legal_sizes & ((inferred == 0) | ((inferred == 1) & (known != 0)))
        run.undefined_if(~(determined & (shape.count == total) & shape.fits(self.type)), f"a {self.name} does not fit")
        return [Tensor(shape, lambda position: source.at(Position(offset=position.offset_in(shape))))]

    def print(self, printer: Printer) -> str:
        if release_in(up_to(20)):
            return self.text(printer, self.operands, {"new_shape": _array("i64", self.new_shape)})
        values, type_ = _dense("index", self.new_shape)[0], f"!tosa.shape<{len(self.new_shape)}>"
        shape = printer.define(f'"tosa.const_shape"() <{{values = {values}}}> : () -> {type_}')
        return self.text(printer, self.operands, extra=[(shape, type_)])


class TransposeOp(TosaOp):
    name = "tosa.transpose"
    takes = Takes.ELEMENTS
    input1: Field[Value] = operand()
    perms: Field[SmallVector[Int64]] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = result_type(fresh)
        input1 = low_rank_value(fresh, "input1", unchecked_element(fresh, "input1", type_))
        perms = _per_axis(fresh, "perms", 32)
        fresh.prefer("perms", is_permutation(perms))
        return cls([type_], input1=input1, perms=perms)

    @classmethod
    def build(cls, type_: Type, input1: Value, perms: Iterable[Any]) -> Self:
        return cls([type_], input1=input1, perms=SmallVector(perms))

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls.build(op.result_types[0], op.operands[0], _read_list(op, "perms"))

    def verify(self) -> None:
        source, result, perms = self.input1.type, self.type, self.perms
        self.expect_tensors()
        self.expect_one_element_type([source, result], unless=release_in(19))
        for type_ in (source, result):
            self.expect(~type_.has_rank | (type_.dims.length == perms.length), "needs a position for each axis")
        is_ranked = source.has_rank | result.has_rank
        self.expect(~perms.empty | release_in(19) | (release_in(since(21)) & ~is_ranked), "needs an axis")
        distinct = seq(perms.size).all(lambda index, axis: perms.find(axis) == index, perms)
        self.expect(is_permutation(perms) | (release_in(19) & distinct), "needs a permutation", lambda: perms)
        pairs = (
            (present, source.dims.at(axis.value), result.dims.at(i))
            for i, (present, axis) in enumerate(perms.entries())
        )
        agree = all_of(present.implies(is_dynamic(a) | is_dynamic(b) | (a == b)) for present, a, b in pairs)
        # Permuting the sizes keeps their product, which the solver does not find by itself.
        static = all_of(type_.has_static_shape & (type_.dims.length == perms.length) for type_ in (source, result))
        given((static & is_permutation(perms) & agree).implies(static_count(source) == static_count(result)))
        holds = release_in(19) | ~source.has_rank | ~result.has_rank | agree
        self.expect(holds, "needs a result with the permuted sizes", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        source, perms = run[self.input1], self.perms
        shape = Shape.of([source.shape.size(axis.value) for axis in perms.slots()], perms.length)
        same_element = self.input1.type.element.equals(self.type.element)
        fits = is_permutation(perms) & (source.shape.rank == perms.length) & shape.fits(self.type) & same_element
        run.undefined_if(~fits, f"a {self.name} does not fit")
        inverse = seq(perms.size).map(perms.find).slots()

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            return source.at(Position(coordinates=[pick(coordinates, axis.value, ZERO) for axis in inverse]))

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        if release_in(since(21)):
            return self.text(printer, self.operands, {"perms": _array("i32", self.perms)})
        values, type_ = _dense("i32", self.perms)
        return self.text(printer, self.operands, extra=[(printer.define(f"arith.constant {values}"), type_)])
