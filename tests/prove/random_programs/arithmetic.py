"""The ops of arith, on one element."""

import operator
from functools import cache

from .values import Undefined, applied, signed

_WRAPPING = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "shli": operator.lshift}
_UNSIGNED = {
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minui": min,
    "maxui": max,
    "shrui": operator.rshift,
    "divui": operator.floordiv,
    "remui": operator.mod,
    "ceildivui": lambda a, b: -(-a // b),
}
_SIGNED = {
    "minsi": min,
    "maxsi": max,
    "shrsi": operator.rshift,
    "floordivsi": operator.floordiv,
    "divsi": lambda a, b: abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1),
    "remsi": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "ceildivsi": lambda a, b: -(-a // b),
}
BINARY = {**_WRAPPING, **_UNSIGNED, **_SIGNED}
_ORDERS = (operator.lt, operator.le, operator.gt, operator.ge)
_PREDICATES = (operator.eq, operator.ne, *_ORDERS, *_ORDERS)


@cache
def _binary(name, width, has_nsw, has_nuw):
    def compute(a, b):
        is_shift = name.startswith("sh")
        if a is None or b is None or (is_shift and b >= width):
            return None
        as_signed = signed(a, width), b if is_shift else signed(b, width)
        bits = BINARY[name](*(as_signed if name in _SIGNED else (a, b))) % (1 << width)
        if (has_nsw and BINARY[name](*as_signed) != signed(bits, width)) or (has_nuw and BINARY[name](a, b) != bits):
            return None
        return bits

    return compute


def binary(inputs, name, width, a, b, flags=""):
    if "div" in name or "rem" in name:
        divisor = signed(inputs.defined(b), width)
        if not divisor or (name in _SIGNED and divisor == -1 and inputs[a] in (None, 1 << (width - 1))):
            raise Undefined
    return applied(_binary(name, width, "nsw" in flags, "nuw" in flags), a, b)


@cache
def comparison(predicate, width):
    def compute(*pair):
        if None in pair:
            return None
        return int(_PREDICATES[predicate](*(signed(each, width) if 2 <= predicate < 6 else each for each in pair)))

    return compute


@cache
def cast(is_signed, old, new):
    return lambda number: None if number is None else (signed(number, old) if is_signed else number) % (1 << new)


def select(condition, a, b):
    return None if condition is None else a if condition else b
