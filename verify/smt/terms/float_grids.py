"""Rounds a finite magnitude of one known float format to another, without a float theory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from attrs import frozen

from verify.smt.terms import dag as t
from verify.smt.terms.softfloat import Format, Rounding
from verify.smt.terms.values import Bool, Int, integer, ite, pow2
from verify.smt.terms.words import Word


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


def _by_piece(magnitude: Int, pieces: Sequence[_Piece], constant: Callable[[_Piece], int]) -> Int:
    if len(pieces) == 1:
        return integer(constant(pieces[0]))
    lower, upper = pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]
    if (is_below := magnitude < upper[0].start).is_constant:
        return _by_piece(magnitude, lower if is_below else upper, constant)
    return ite(is_below, _by_piece(magnitude, lower, constant), _by_piece(magnitude, upper, constant))


def regridded(magnitude: Int, source: Grid, target: Grid, mode: Int, negative: Bool) -> Int:
    pieces, outward = _pieces(source, target), rounds_outward(mode, negative)

    def shifted(significand: Int, own: Sequence[_Piece]) -> Int:
        """All the pieces share one shifter, which keeps the solver's circuit small."""
        left = _by_piece(magnitude, own, lambda piece: max(piece.shift, 0))
        right = _by_piece(magnitude, own, lambda piece: max(-piece.shift, 0))
        exact, unit = Int(t.shl(significand.term, left.term)), pow2(right)
        kept = Int(t.shr(exact.term, right.term))
        twice_the_rest = 2 * Word(right, exact).unsigned
        # Without a fraction each significand but zero's is 1, which is odd.
        is_odd = Word.of(1, kept).unsigned == 1 if target.fraction_bits else kept > 0
        is_nearer = (twice_the_rest > unit) | ((twice_the_rest == unit) & (is_odd | (mode == Rounding.TO_NEAREST_AWAY)))
        goes_up = ite(rounds_to_nearest(mode), is_nearer, outward & (twice_the_rest > 0))
        return kept + ite(goes_up, integer(1), integer(0)) + _by_piece(magnitude, own, lambda piece: piece.after)

    *small, normal = pieces
    result = shifted(magnitude - normal.before, [normal])
    if small and (is_small := magnitude < normal.start).is_possible:
        before = _by_piece(magnitude, small, lambda piece: piece.before)
        result = ite(is_small, shifted(Word.of(source.fraction_bits + 1, magnitude - before).unsigned, small), result)
    return ite(magnitude < pieces[0].start, ite(outward & (magnitude > 0), integer(1), integer(0)), result)
