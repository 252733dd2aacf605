"""Tries a formula on a few plain values. One that holds of them has no proof, so no solver need be asked."""

from __future__ import annotations

import zlib

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role

_SAMPLES = 3


def _value(term: Term, sample: int) -> Term:
    """All sizes agree, as most ops need, and no element is poison."""
    if term.is_bool:
        return t.FALSE
    role, noise = term.param.role, zlib.crc32(f"{term.param.key} {[arg.param for arg in term.args]} {sample}".encode())
    width = int(min(term.high, 1 << 64)).bit_length() + 1
    if role in (Role.SIZE, Role.RANK):
        value = (2, 12, 5)[sample]
    elif role is Role.POSITION:
        value = (0, 1, noise % 4)[sample]
    elif role in (Role.BITS, Role.INTERNAL) and term.low < 0 and (width < 64 or sample == _SAMPLES - 1):
        # As a float of any format, it is of a moderate size.
        value = (1 << width) // 4 + noise % (1 + (1 << width) // 64)
    else:
        value = (1, 2, noise % 3)[sample]
    return t.const(int(min(max(value, term.low), term.high)))


def _holds(formula: Term, sample: int) -> bool:
    def step(term: Term) -> Term:
        return _value(term, sample) if term.op == "apply" and all(arg.op == "const" for arg in term.args) else term

    done: dict[Term, Term] = {}
    # What is to be refuted comes last in most formulas, and is the likeliest to be false.
    return all(t.transform(part, step, done) is t.TRUE for part in reversed(list(t.conjuncts(formula))))


def has_plain_model(formula: Term) -> bool:
    return any(_holds(formula, sample) for sample in range(_SAMPLES))
