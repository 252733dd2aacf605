"""Random terms over three small unknowns."""

from verify.smt.terms import dag as t
from verify.smt.terms.symbols import Key, Role, Symbol

X, Y = (t.apply(Symbol(Key(name), Role.NUMBER, low=-9, high=9)) for name in "xy")
W = t.apply(Symbol(Key("w"), Role.WIDTH, low=0, high=4))
ARITHMETIC = [t.add, t.sub, t.mul, t.div, t.mod, t.minimum, t.maximum]
BITWISE = [t.bit_and, t.bit_or, t.bit_xor]


def random_number(rng, depth, bitwise=True):
    if depth == 0:
        return rng.choice([X, Y, X, Y, W, t.const(rng.randint(-5, 5))])
    a, b = (random_number(rng, rng.randrange(depth), bitwise) for _ in range(2))
    options = [build(a, b) for build in ARITHMETIC + BITWISE * bitwise]
    options += [t.wrap(W, a), t.swrap(W, a), t.pow2(W), t.sub(t.pow2(W), t.ONE), t.neg(t.pow2(W))]
    options += [t.ite(rng.choice([t.le(a, b), t.eq(a, b), t.congruent(W, a, b)]), a, b)]
    options += [t.shl(a, t.minimum(b, W)), t.shr(a, t.minimum(b, W))] * bitwise
    return rng.choice(options)


def random_point(rng):
    return {X: t.const(rng.randint(-9, 9)), Y: t.const(rng.randint(-9, 9)), W: t.const(rng.randint(0, 4))}


def random_condition(rng, depth):
    if depth == 0:
        a, b = (random_number(rng, rng.randrange(3)) for _ in range(2))
        return rng.choice([t.le(a, b), t.lt(a, b), t.eq(a, b), t.congruent(W, a, b)])
    a, b = (random_condition(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice([t.and_(a, b), t.or_(a, b), t.implies(a, b), t.eq(a, b), t.not_(t.and_(a, b))])
