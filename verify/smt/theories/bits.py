"""Reads an integer as a function from position to bit, which decides bitwise identities for every width."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from verify.smt.terms import dag as t
from verify.smt.terms.bit_moves import REPEATED, REVERSED
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Domain, Key, Role, Symbol

BIT = Symbol(Key("bit"), Role.INTERNAL, True, 0, 1, Domain.BIT)
"""`BIT(x, i)` is bit i of x in two's complement."""

BITWISE = ("bit_and", "bit_or", "bit_xor", "shl", "shr")


def _constant_bit(value: int, position: Term) -> Term:
    result = t.truth(value < 0)
    for index in reversed(range(value.bit_length())):
        if (value >> index ^ value >> (index + 1)) & 1:
            result = t.ite(t.le(position, t.const(index)), t.truth(value >> index & 1), result)
    return result


def _clamped(position: Term, width: Term) -> Term:
    return t.minimum(position, t.sub(width, t.ONE))


def _within(position: Term, period: Term) -> Term:
    """The remainder, for a positive period. That of a sum comes from those of its parts, which no lemma would show."""
    if position.op != "add":
        return t.mod(position, period)
    total = t.add(*(_within(part, period) for part in position.args))
    return t.ite(t.lt(total, period), total, t.sub(total, period))


def _moved_bit(term: Term, position: Term) -> Term:
    width, own_width, value = term.args
    source = _within(position, own_width) if term.param.key == REPEATED else t.sub(t.sub(width, t.ONE), position)
    is_defined = t.and_(t.lt(position, width), t.lt(t.ZERO, own_width))
    return t.ite(is_defined, bit(value, source), t.apply(BIT, term, position))


@cache
def bit(term: Term, position: Term) -> Term:
    """Bit `position` of `term`, for a position that is not negative."""
    op, args = term.op, term.args
    if op == "const":
        return _constant_bit(term.param, position)
    if op == "ite":
        return t.ite(args[0], bit(args[1], position), bit(args[2], position))
    if op in ("bit_and", "bit_or", "bit_xor"):
        a, b = bit(args[0], position), bit(args[1], position)
        return t.and_(a, b) if op == "bit_and" else t.or_(a, b) if op == "bit_or" else t.not_(t.eq(a, b))
    if op in ("min", "max"):
        first = t.le(*args) if op == "min" else t.le(args[1], args[0])
        return t.ite(first, bit(args[0], position), bit(args[1], position))
    if op == "wrap":
        return t.and_(t.lt(position, args[0]), bit(args[1], position))
    if op == "swrap":
        return t.and_(t.lt(t.ZERO, args[0]), bit(args[1], _clamped(position, args[0])))
    if t.is_bits(term):
        return t.and_(t.lt(t.ZERO, args[0]), t.apply(BIT, term, _clamped(position, args[0])))
    if op == "apply" and term.param.key in (REPEATED, REVERSED):
        return _moved_bit(term, position)
    if op in ("shl", "shr"):
        amount = t.maximum(args[1], t.ZERO)
        if op == "shr":
            return bit(args[0], t.add(position, amount))
        return t.and_(t.le(amount, position), bit(args[0], t.sub(position, amount)))
    if op == "pow2":
        return t.eq(position, t.maximum(args[0], t.ZERO))
    if op == "add" and args[0].op == "pow2" and args[1] is t.MINUS_ONE:
        return t.lt(position, args[0].args[0])
    if op == "mul" and args[0] is t.MINUS_ONE and args[1].op == "pow2":
        return t.le(args[1].args[0], position)
    return t.apply(BIT, term, position)


def _is_machine_integer(term: Term) -> bool:
    if term.op == "ite":
        return any(map(_is_machine_integer, term.args[1:]))
    return term.op in (*BITWISE, "wrap", "swrap") or t.is_bits(term)


def bit_definition(atom: Term) -> Term | None:
    """What `atom` says in terms of bits, if it compares machine integers."""
    position = t.bound_variable(Domain.BIT, 0)
    if atom.op == "congruent":
        width, a, b = atom.args
        return t.forall(position, width, t.eq(bit(a, position), bit(b, position)))
    if atom.op == "le" and atom.args[0] is t.ZERO and (atom.args[1].op == "swrap" or t.is_bits(atom.args[1])):
        value = atom.args[1]
        return t.not_(bit(value, t.maximum(value.args[0], t.ZERO)))
    if atom.op == "eq" and not atom.args[0].is_bool and any(map(_is_machine_integer, atom.args)):
        a, b = atom.args
        # Past the longer of the two, each repeats its sign.
        length = t.number("bit_length", (a, b), 1, float("inf"))
        return t.forall(position, length, t.eq(bit(a, position), bit(b, position)))
    return None


def bit_definitions(formulas: Sequence[Term]) -> list[Term]:
    definitions = ((atom, bit_definition(atom)) for atom in t.subterms(*formulas) if atom.is_bool)
    return [t.eq(atom, meaning) for atom, meaning in definitions if meaning is not None]
