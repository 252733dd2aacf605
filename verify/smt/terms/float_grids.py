"""Rounds a finite magnitude of one known float format to another, in linear terms."""

from __future__ import annotations

from functools import cache

from attrs import frozen

from verify.smt.terms.softfloat import Format, Rounding
from verify.smt.terms.values import Bool, Int, integer, ite


@frozen
class Grid:
    """The numbers of a format, were there no largest. They are numbered from 0 upward, as magnitudes are."""

    fraction_bits: int
    bias: int

    @staticmethod
    def of(form: Format) -> Grid:
        return Grid(form.precision - 1, form.max_exponent)

    @property
    def least_normal(self) -> int:
        """As an exponent, like the others here."""
        return 1 - self.bias

    @property
    def least(self) -> int:
        return self.least_normal - self.fraction_bits

    def step(self, exponent: int) -> int:
        """Between neighbours, from 2 ** `exponent` to twice that."""
        return max(exponent, self.least_normal) - self.fraction_bits

    def offset(self, exponent: int) -> int:
        """How far the magnitudes there are above their significands."""
        return max(exponent - self.least_normal, 0) << self.fraction_bits


@frozen
class _Piece:
    """From the magnitude `start` on, the target's is `(magnitude - before) * 2 ** shift + after`, once rounded."""

    start: int
    before: int
    shift: int
    after: int


@cache
def _pieces(source: Grid, target: Grid) -> list[_Piece]:
    """One for each power of two, until both are normal. Numbers below the first are nearest to zero."""
    pieces: list[_Piece] = []
    for exponent in range(max(source.least, target.least - 1), max(source.least_normal, target.least_normal) + 1):
        before, shift = source.offset(exponent), source.step(exponent) - target.step(exponent)
        piece = _Piece(before + (1 << exponent - source.step(exponent)), before, shift, target.offset(exponent))
        if not pieces or pieces[-1] != _Piece(pieces[-1].start, before, shift, piece.after):
            pieces.append(piece)
    return pieces


def rounds_outward(mode: Int, negative: Bool) -> Bool:
    return ite(negative, mode == Rounding.DOWNWARD, mode == Rounding.UPWARD)


def rounds_to_nearest(mode: Int) -> Bool:
    return (mode == Rounding.TO_NEAREST_EVEN) | (mode == Rounding.TO_NEAREST_AWAY)


def regridded(magnitude: Int, source: Grid, target: Grid, mode: Int, negative: Bool) -> Int:
    pieces, outward = _pieces(source, target), rounds_outward(mode, negative)

    def within(piece: _Piece) -> Int:
        significand = magnitude - piece.before
        if piece.shift >= 0:
            return significand * (1 << piece.shift) + piece.after
        unit = 1 << -piece.shift
        # Without a fraction each significand but zero's is 1, which is odd.
        is_odd = significand // unit % 2 if target.fraction_bits else (significand // unit).min(1)
        to_nearest = ite(mode == Rounding.TO_NEAREST_EVEN, is_odd + (unit // 2 - 1), integer(unit // 2))
        increment = ite(rounds_to_nearest(mode), to_nearest, ite(outward, integer(unit - 1), integer(0)))
        return (significand + increment) // unit + piece.after

    def among(first: int, end: int) -> Int:
        if end - first == 1:
            return within(pieces[first])
        middle = (first + end) // 2
        is_below = magnitude < pieces[middle].start
        if is_below.is_constant:
            return among(first, middle) if is_below else among(middle, end)
        return ite(is_below, among(first, middle), among(middle, end))

    tiny = ite(outward & (magnitude > 0), integer(1), integer(0))
    return ite(magnitude < pieces[0].start, tiny, among(0, len(pieces)))
