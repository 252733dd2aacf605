"""Counts of the bits of a word, for `APInt` and for the ops of math.

At a known width each is a sum over the bits. At an open one it is an unknown function of the value, with facts that
define it, so that two counts of one value are equal without any arithmetic.
"""

from __future__ import annotations

from verify.base.small_vector import count
from verify.smt.solvers.width_queries import USUAL_WIDTHS
from verify.smt.terms.bit_moves import parts_of
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import AXIOM, Bool, Int, IntLike, given, given_when_needed, integer, pow2, unknown_int
from verify.smt.terms.words import Word

_WIDEST = max(USUAL_WIDTHS)


def is_set(x: Word, place: IntLike) -> Bool:
    """`place` is below the width."""
    return ~Word.of(1, x.shifted_right(x.like(place), signed=False).raw).equals(0)


def _known_width(x: Word) -> int | None:
    width = x.width.simplified()
    return width.concrete() if width.is_constant else None


def _unknown_count(name: str, x: Word) -> Int:
    return unknown_int(Key(name), x.width, x.unsigned, role=Role.INTERNAL, low=0).min(x.width)


def active_bits(x: Word) -> Int:
    """How many bits its unsigned value needs."""
    if x.unsigned.is_constant:
        return integer(x.unsigned.concrete().bit_length())
    if (width := _known_width(x)) is not None:
        return count(x.unsigned >= 1 << place for place in range(width))
    needed = _unknown_count("active bits", x)
    given((x.unsigned < pow2(needed)) & ((needed == 0) | (pow2(needed) <= 2 * x.unsigned)), AXIOM)
    return needed


def leading_zeros(x: Word) -> Int:
    return x.width - active_bits(x)


def trailing_zeros(x: Word) -> Int:
    if (width := _known_width(x)) is not None:
        return count(Word.of(place + 1, x.raw).equals(0) for place in range(width))
    zeros = _unknown_count("trailing zeros", x)
    given(Word(zeros, x.unsigned).equals(0) & ((zeros == x.width) | ~Word(zeros + 1, x.unsigned).equals(0)), AXIOM)
    return zeros


def population(x: Word) -> Int:
    """How many bits are set. Beyond the usual widths, a proof knows only when that is none or all."""
    if (width := _known_width(x)) is not None:
        return count(is_set(x, place) for place in range(width))
    ones = _unknown_count("population", x)
    given(((ones == 0) == x.equals(0)) & ((ones == x.width) == x.equals(-1)), AXIOM)
    if parts := parts_of(x):
        given((parts[1].width <= x.width).implies(ones == population(parts[0]) + population(parts[1])))
    given_when_needed((x.width <= _WIDEST).implies(ones == population(x.zero_extended(integer(_WIDEST)))), AXIOM)
    return ones
