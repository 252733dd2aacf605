"""What the convolutions and pools share: a window that slides over the padded middle axes of their input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from attrs import frozen

from verify.asm.types import read_type
from verify.base.int64 import Int64, is_dynamic
from verify.definition.draft import Draft
from verify.dialects.tosa.base import TosaOp
from verify.ir.elements import Element
from verify.semantics.tensors import ONE
from verify.smt.terms.values import Bool, Int, all_of, any_of, integer


@frozen(eq=False)
class Slide:
    """How a window moves along one axis."""

    size: Int
    """Of the input."""
    taps: Int
    before: Int
    after: Int
    stride: Int
    dilation: Int = ONE

    @property
    def travel(self) -> Int:
        """How far the window can move. Negative if it does not fit."""
        return self.size - 1 + self.before + self.after - (self.taps - 1) * self.dilation

    @property
    def stops(self) -> Int:
        return self.travel // self.stride.max(1) + 1

    def place(self, stop: Int, tap: Int) -> Int:
        """In the input."""
        return stop * self.stride + tap * self.dilation - self.before

    def is_inside(self, place: Int) -> Bool:
        return ((self.before == 0) | (place >= 0)) & ((self.after == 0) | (place < self.size))

    def admits(self, result: Int64) -> Bool:
        """For a verifier, which gives it static sizes and markers of dynamic ones."""
        is_exact = (self.travel % self.stride.max(1) == 0) & (is_dynamic(result) | (result.value == self.stops))
        return is_dynamic(Int64(self.size)) | is_dynamic(Int64(self.taps)) | is_exact


def places(slides: Sequence[Slide], stops: Sequence[Int], taps: Sequence[Int]) -> tuple[Bool, list[Int]]:
    """Whether a tap of the window is clear of the padding, and where it is in the input."""
    found = [slide.place(stop, tap) for slide, stop, tap in zip(slides, stops, taps, strict=True)]
    return all_of(map(Slide.is_inside, slides, found)), found


def is_one_of(element: Element, *names: str) -> Bool:
    return any_of(element.equals(read_type(name).element) for name in names)


class Windowed(TosaOp):
    """Its first axis is the batch, and its last has the channels."""

    has_low_ranks = False
    lengths: ClassVar[Mapping[str, int]]
    """Of its arrays."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.fields |= {name: draft.fresh.numbers(name, integer(length)) for name, length in cls.lengths.items()}

    def array(self, name: str) -> list[Int]:
        return [self.fields[name].at(index).value for index in range(self.lengths[name])]

    def is_at_least(self, least: int, *names: str) -> Bool:
        return all_of(number >= least for name in names for number in self.array(name))

    def verify(self) -> None:
        for name, length in self.lengths.items():
            self.expect(self.fields[name].length == length, f"needs {length} entries in its {name}")

    def suits_accumulator(self, element: Element) -> Bool:
        """What every verifier asks of the floats of its input."""
        own = self.acc_type.element
        half, wide = is_one_of(element, "f16"), is_one_of(element, "bf16", "f32")
        return half.implies(is_one_of(own, "f16", "f32")) & wide.implies(is_one_of(own, "f32"))
