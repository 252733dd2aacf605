"""Ops that make a mask, and `vector.mask`, which puts another op under one."""

from __future__ import annotations

from typing import Self

from verify.asm.printer import Printer, types_of
from verify.base.context import Verifying, verifying
from verify.base.errors import Unsupported
from verify.base.restrictions import Restriction
from verify.definition.draft import Draft
from verify.dialects.vector.axes import UNIT, Axis, axes_of, same_axes
from verify.dialects.vector.base import Maskable, Masking, Point, VectorOp, lane_at, restrict, selected, vector_of
from verify.ir.ssa import Block, Operation, workspace
from verify.ir.types import Container
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, executable
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.values import Int, all_of, any_of, is_concrete, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh

_FITTING_PASSTHRU = Restriction(
    "passthrus", "of the result's type and the mask's shape", "a passthru of another type has no meaning"
)


class Box(VectorOp):
    """A mask whose set lanes are those below a bound on each axis. One of rank 0 counts as one lane long."""

    def bounds(self, run: Execution) -> list[Int]:
        raise NotImplementedError

    @property
    def axes(self) -> list[Axis]:
        return axes_of(self.type) or [UNIT]

    def execute(self, run: Execution) -> list[Tensor]:
        bounds = self.bounds(run)

        def lane(point: Point) -> Lane:
            return Lane(Word.of_bool(all_of(a < b for a, b in zip(point or [ZERO], bounds, strict=True))))

        return [vector_of(self.type, lane)]


class CreateMaskOp(Box):
    """Its bounds are operands, and may be negative or past the end."""

    name = "vector.create_mask"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.lengths["operands"] = draft.result.dims.length.max(1)

    def verify(self) -> None:
        self.expect(self.operands.length == len(self.axes), "needs a bound for each axis")

    def bounds(self, run: Execution) -> list[Int]:
        return [run.index(value) for value in self.operands]


class ConstantMaskOp(Box):
    """Its bounds are literals. That of a scalable axis is scaled too."""

    name = "vector.constant_mask"

    def verify(self) -> None:
        sizes = self.mask_dim_sizes
        self.expect(sizes.length == len(self.axes), "needs a bound for each axis")
        for size, axis in zip(sizes, self.axes, strict=True):
            self.expect(size.value.indexes(axis.size + 1), "needs bounds inside its vector", lambda: sizes)
            self.expect(axis.is_scalable.implies((size == 0) | (size.value == axis.size)), "needs all lanes, or none")
        is_zero = [size == 0 for size in sizes]
        self.expect(any_of(is_zero).implies(all_of(is_zero)), "needs all its bounds to be 0, or none", lambda: sizes)

    def bounds(self, run: Execution) -> list[Int]:
        pairs = zip(self.mask_dim_sizes, self.axes, strict=True)
        return [ite(size == 0, ZERO, Axis(size.value, axis.is_scalable).length) for size, axis in pairs]


class MaskOp(VectorOp):
    """Runs the op in its region on the lanes that are set. That op says what becomes of the others."""

    name = "vector.mask"

    @property
    def effects(self) -> Effects:
        return max((executable(op).effects for op in self.mask_region.ops), default=Effects.NONE)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh = draft.fresh
        maskable = [each for each in workspace().registry.values() if issubclass(each, Maskable)]
        # The simplest come first.
        inner = fresh.choice("masked", [None, *sorted(maskable, key=lambda each: len(each.signature))])
        if inner is None:
            ops, yielded = [], list(draft.values("passthru"))
        else:
            ops = [inner.arbitrary(Fresh(f"{fresh.prefix}masked.", hints=fresh.hints))]
            yielded = list(ops[0].results)
        draft.fields["mask_region"], draft.result_types = Block([], ops, yielded), [value.type for value in yielded]

    @classmethod
    def around(cls, op: Operation, fresh: Fresh) -> Self:
        mask = fresh.value("mask", fresh.low_rank_type("mask", container=Container.VECTOR))
        passthru = fresh.value("passthru", op.type) if op.takes_passthru and fresh.flag("has_passthru") else None
        region = Block([], [op], op.results)
        return cls([each.type for each in op.results], mask=mask, passthru=passthru, mask_region=region)

    def verify(self) -> None:
        region = self.mask_region
        self.expect(len(region.ops) <= 1 and len(region.yielded) == len(self.results), "needs one op, and its results")
        if not self._puts_off_its_op:
            self._verify_its_op()

    @property
    def _puts_off_its_op(self) -> bool:
        """Few rules look inside, and the verifiers there have thousands of paths. To assume less only adds inputs."""
        return self is workspace().root and not is_concrete()

    def _verify_its_op(self) -> None:
        for op in self.mask_region.ops:
            self.expect(isinstance(op, Maskable), "needs an op that can be masked")
            op.verify_fully()
            same = all_of(a.type == b.type for a, b in zip(op.results, self.results, strict=False))
            self.expect(same & (len(op.results) == len(self.results)), "needs the result types of its op")
            self.expect(same_axes(axes_of(self.mask.type), op.mask_axes()), "needs a mask with the lanes of its op")
            is_legal = self.passthru is None or (op.takes_passthru and self.passthru.type == self.type)
            self.expect(is_legal, "needs an op that takes such a passthru")

    def print(self, printer: Printer) -> str:
        operands = printer.names(value for _, value in self.operand_uses())
        results = f" -> ({types_of(self.results)})" * bool(self.results)
        return f"{self.name} {operands} {printer.block(self.mask_region, 'vector.yield')} : {self.mask.type}{results}"

    def check_meaning(self) -> None:
        if not all(isinstance(op, Maskable) for op in self.mask_region.ops):
            raise Unsupported(f"{self.name} around {self.mask_region.ops[0].name}")
        if self.passthru is not None and not self.mask_region.ops:
            fits = len(self.results) == 1 and self.passthru.type == self.type
            restrict(_FITTING_PASSTHRU, self.passthru.type.has_same_shape(self.mask.type) & fits)

    def execute(self, run: Execution) -> list[Tensor]:
        if self._puts_off_its_op:
            with verifying(Verifying.SOURCE):
                self._verify_its_op()
        self.check_meaning()
        masking = Masking(self, run[self.mask], None if self.passthru is None else run[self.passthru])
        for op in self.mask_region.ops:
            masked: list[Tensor] = op.execute_masked(run, masking)
            return masked
        yielded, passthru = [run[value] for value in self.mask_region.yielded], masking.passthru
        if passthru is None:
            return yielded

        def lane(point: Point) -> Lane:
            on, off = lane_at(yielded[0], point), lane_at(passthru, point)
            return selected(lane_at(masking.mask, point), lambda: on, lambda: off)

        return [vector_of(self.type, lane)]
