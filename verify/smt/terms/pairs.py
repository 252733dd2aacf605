"""Two words as one, which is how a complex number is held. The halves of a pair are the terms that it was made of."""

from __future__ import annotations

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import operation
from verify.smt.terms.values import Int, integer
from verify.smt.terms.words import Word

_MAX_BRANCHES = 4
"""How deep a half is sought in a choice between pairs."""


def paired(low: Word, high: Word) -> Word:
    """The halves of one word give that word again."""
    width, a, b = low.width, low.signed.term, high.signed.term
    whole = Word(2 * width, Int(a.args[1] if a.op == "swrap" else a))
    if [half.signed.term for half in halves(whole, width.concrete())] == [a, b]:
        return whole
    return Word(2 * width, operation("pair", width, Int(a), Int(b)))


def _split(whole: Term, width: Term, depth: int) -> tuple[Term, ...]:
    if whole.op == "float" and whole.param == "pair" and whole.args[0] is width:
        return whole.args[1:]
    if whole.op == "ite" and depth:
        then, otherwise = (_split(arm, width, depth - 1) for arm in whole.args[1:])
        return tuple(t.ite(whole.args[0], a, b) for a, b in zip(then, otherwise, strict=True))
    return t.swrap(width, whole), t.swrap(width, t.shr(whole, width))


def halves(whole: Word, width: int) -> tuple[Word, Word]:
    """The low one comes first."""
    low, high = _split(Word.of(2 * width, whole.raw).signed.term, integer(width).term, _MAX_BRANCHES)
    return Word.of(width, Int(low)), Word.of(width, Int(high))
