"""Words made by moving the bits of others.

At an open width, repeating and reversing are unknown functions. `theories/bits.py` knows where each bit comes from.
"""

from __future__ import annotations

from functools import reduce
from operator import or_

from verify.smt.terms import dag as t
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Int, given_when_needed, integer, ite, unknown_int
from verify.smt.terms.words import Word

REPEATED, REVERSED = Key("repeated bits"), Key("reversed bits")
"""Each is a function of the result's width, the operand's width and its unsigned value."""
_WIDEST = 128
"""Up to this, a search and a proof in bit-vectors know them too."""


def _left(x: Word, amount: Int) -> Word:
    return x.like(Int(t.shl(x.raw.term, amount.term)))


def concatenated(high: Word, low: Word) -> Word:
    if high.width.term is t.ZERO:
        return low
    width = high.width + low.width
    return _left(Word(width, high.raw), low.width) | low.zero_extended(width)


def parts_of(x: Word) -> tuple[Word, Word] | None:
    """What it is `concatenated` from, if its term shows that. It holds only where the low part is no wider than it."""
    if x.raw.term.op != "bit_or":
        return None
    high, low = x.raw.term.args
    if high.op != "shl" or low.op != "wrap" or low.args[0] is not high.args[1]:
        return None
    return Word(x.width - Int(low.args[0]), Int(high.args[0])), Word(*map(Int, low.args))


def _unknown(key: Key, width: Int, x: Word, at_widest: Word) -> Word:
    moved = Word(width, unknown_int(key, width, x.width, x.unsigned, role=Role.INTERNAL))
    given_when_needed((width <= _WIDEST).implies(moved.equals(at_widest)))
    return moved


def _doubled(x: Word, width: int) -> Word:
    copies = x.zero_extended(integer(width))
    for step in range((width - 1).bit_length()):
        copies = (copies | _left(copies, (x.width * (1 << step)).min(width))).zero_extended(integer(width))
    return copies


def repeated(x: Word, width: Int) -> Word:
    """Copies of `x` from the lowest bit up, as far as `width` goes. Those of an i0 are zero."""
    if (known := width.simplified()).is_constant:
        return _doubled(x, known.concrete()) if known.concrete() else Word.of(0, 0)
    # Most are of one bit, and arithmetic can follow those.
    return Word(width, ite(x.width <= 1, x.signed, _unknown(REPEATED, width, x, _doubled(x, _WIDEST)).raw))


def _mirrored(x: Word, width: int) -> Word:
    bits = (Word.of(1, Int(t.shr(x.unsigned.term, t.const(place)))).unsigned for place in range(width))
    moved = (_left(Word.of(width, bit), integer(width - 1 - place)) for place, bit in enumerate(bits))
    return reduce(or_, moved, Word.of(width, 0))


def reversed_bits(x: Word) -> Word:
    if (known := x.width.simplified()).is_constant:
        return _mirrored(x, known.concrete())
    at_widest = Int(t.shr(_mirrored(x, _WIDEST).unsigned.term, (_WIDEST - x.width).max(0).term))
    return _unknown(REVERSED, x.width, x, x.like(at_widest))
