"""Turns terms into a plain Python function, which is quick enough to try every small input."""

from verify.smt.terms import dag as t
from verify.smt.theories.bits import BIT

_BITS = 8
"""No number in these tests is longer."""


def _wrap(width, a):
    return a % (1 << max(width, 0))


_MEANINGS = {
    "not": lambda a: not a,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "ite": lambda condition, a, b: a if condition else b,
    "eq": lambda a, b: a == b,
    "le": lambda a, b: a <= b,
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "min": min,
    "max": max,
    "div": lambda a, b: b and (a - a % abs(b)) // b,
    "mod": lambda a, b: a % abs(b) if b else a,
    "pow2": lambda exponent: 1 << max(exponent, 0),
    "wrap": _wrap,
    "swrap": lambda width, a: _wrap(width, a) - 2 * (_wrap(width, a) - _wrap(width - 1, a)),
    "congruent": lambda width, a, b: _wrap(width, a - b) == 0,
    "bit_and": lambda a, b: a & b,
    "bit_or": lambda a, b: a | b,
    "bit_xor": lambda a, b: a ^ b,
    "shl": lambda a, amount: a << max(amount, 0),
    "shr": lambda a, amount: a >> max(amount, 0),
    "bit_length": lambda a, b: _BITS,
}


def _step(term, place):
    """A function of the values so far."""
    if term.op == "const":
        return lambda values: term.param
    if term.op == "forall":
        variable, count, body = term.args
        count, bodies = place(count), [place(t.at(variable, body, t.const(bit))) for bit in range(_BITS)]
        return lambda values: all(values[each] for each in bodies[: max(values[count], 0)])
    args = list(map(place, term.args))
    if term.op == "float":
        return lambda values: t.CONSTRUCTORS["float"](term.param, *(t.const(values[arg]) for arg in args)).param
    if term.op == "apply":
        assert term.param == BIT, term.param
        return lambda values: bool(values[args[0]] >> max(values[args[1]], 0) & 1)
    meaning = _MEANINGS[term.op]
    return lambda values: meaning(*[values[arg] for arg in args])


def evaluator(terms, variables):
    """A function from a value for each variable to the values of `terms`."""
    places, steps = {variable: number for number, variable in enumerate(variables)}, []

    def place(term):
        if term not in places:
            steps.append(_step(term, place))
            places[term] = len(places)
        return places[term]

    wanted = list(map(place, terms))

    def evaluate(*point):
        values = list(point)
        for step in steps:
            values.append(step(values))
        return [values[each] for each in wanted]

    return evaluate
