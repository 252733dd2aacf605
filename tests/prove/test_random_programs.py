"""Verdicts on small random programs, against running them on every input with an interpreter of this file's own."""

import os
import random
from itertools import product

import pytest
from support.pairs import validated

pytestmark = pytest.mark.compiler

WIDTH, LANES = 2, 2
MODULUS, TENSOR = 1 << WIDTH, f"tensor<{LANES}xi{WIDTH}>"
PROGRAMS = 60 * int(os.getenv("VERIFY_TEST_EFFORT", "1"))
VALUES = [None, *range(MODULUS)]
"""None is poison."""


class Undefined(Exception):
    pass


def signed(value):
    return value - MODULUS * (value >= MODULUS // 2)


def divided(a, b, is_signed, rounded):
    if not b or (is_signed and signed(b) == -1 and a in (None, MODULUS // 2)):
        raise Undefined
    return None if a is None else rounded(*(map(signed, (a, b)) if is_signed else (a, b)))


def wrapping(operator, flag):
    def compute(a, b):
        exact = operator(signed(a), signed(b)) if flag == "nsw" else operator(a, b)
        return None if flag and exact != (signed(exact % MODULUS) if flag == "nsw" else exact % MODULUS) else exact

    return compute


STRICT = {
    **{
        (name, flag): wrapping(operator, flag)
        for name, operator in (("addi", int.__add__), ("subi", int.__sub__), ("muli", int.__mul__))
        for flag in ("", "nsw", "nuw")
    },
    ("andi", ""): int.__and__,
    ("ori", ""): int.__or__,
    ("xori", ""): int.__xor__,
    ("minui", ""): min,
    ("maxsi", ""): lambda a, b: max(a, b, key=signed),
    ("shli", ""): lambda a, b: a << b if b < WIDTH else None,
    ("shrsi", ""): lambda a, b: signed(a) >> b if b < WIDTH else None,
}
DIVISIONS = {
    ("divui", ""): lambda a, b: divided(a, b, False, int.__floordiv__),
    ("floordivsi", ""): lambda a, b: divided(a, b, True, int.__floordiv__),
    ("remsi", ""): lambda a, b: divided(a, b, True, lambda x, y: x - y * int(x / y)),
}
BINARY = [*STRICT, *DIVISIONS]


def binary(op, a, b):
    result = DIVISIONS[op](a, b) if op in DIVISIONS else None if None in (a, b) else STRICT[op](a, b)
    return None if result is None else result % MODULUS


def op_text(op, a, b, type_):
    return f"arith.{op[0]} {a}, {b}{op[1] and f' overflow<{op[1]}>'} : {type_}"


def run(program, x, y):
    """Each step has a kind, an op and three earlier values. Those of tensors are made, used and read at once."""
    values = [x, y, 0, 1, MODULUS - 1]
    for kind, op, *places in program:
        a, b, c = (values[place] for place in places)
        if kind == "plain":
            result = binary(op, a, b)
        elif kind == "select":
            result = None if None in (a, b) else c if a < b else a
        elif kind == "if":
            if c is None:
                raise Undefined
            result = binary(op, a, b) if c else a
        elif kind == "tensor":
            result = [binary(op, a, c), binary(op, b, c)][1]
        else:
            result = binary(op, binary(op, c, a), b)
        values.append(result)
    return values[-1]


def text(program):
    type_ = f"i{WIDTH}"
    lines = [f"%v{2 + n} = arith.constant {number} : {type_}" for n, number in enumerate((0, 1, -1))]
    lines.append("%one = arith.constant 1 : index")
    for number, (kind, op, *places) in enumerate(program, 5):
        v, (a, b, c) = f"%v{number}", (f"%v{place}" for place in places)
        pair = f"{v}t = tensor.from_elements {a}, {b} : {TENSOR}"
        lines += {
            "plain": [f"{v} = {op_text(op, a, b, type_)}"],
            "select": [f"{v}c = arith.cmpi ult, {a}, {b} : {type_}", f"{v} = arith.select {v}c, {c}, {a} : {type_}"],
            "if": [
                f"{v}c = arith.cmpi ne, {c}, %v2 : {type_}",
                f"{v} = scf.if {v}c -> {type_} {{ %r = {op_text(op, a, b, type_)} scf.yield %r : {type_} }}",
                f"else {{ scf.yield {a} : {type_} }}",
            ],
            "tensor": [
                pair,
                f"{v}s = tensor.splat {c} : {TENSOR}",
                f"{v}r = {op_text(op, f'{v}t', f'{v}s', TENSOR)}",
                f"{v} = tensor.extract {v}r[%one] : {TENSOR}",
            ],
            "reduce": [
                pair,
                f"{v}s = tensor.splat {c} : tensor<{type_}>",
                f"{v}r = linalg.reduce ins({v}t : {TENSOR}) outs({v}s : tensor<{type_}>) dimensions = [0]",
                f"(%e: {type_}, %s: {type_}) {{ %r = {op_text(op, '%s', '%e', type_)} linalg.yield %r : {type_} }}",
                f"{v} = tensor.extract {v}r[] : tensor<{type_}>",
            ],
        }[kind]
    body = "\n".join([*lines, f"return %v{4 + len(program)} : {type_}"])
    return f"func.func @f(%v0: {type_}, %v1: {type_}) -> {type_} {{\n{body}\n}}\n"


def random_step(rng, known):
    kind = rng.choice(["plain"] * 4 + ["select", "if", "tensor", "reduce"])
    places = (rng.choice([0, 1, known - 1, known - 1, rng.randrange(known)]) for _ in range(3))
    return kind, rng.choice(list(STRICT) if kind == "reduce" else BINARY), *places


def mutated(rng, program):
    place = rng.randrange(len(program))
    step, other = list(program[place]), random_step(rng, 5 + place)
    change = rng.randrange(4)
    if change == 0:
        step = other
    elif change == 1:
        step[2], step[3] = step[3], step[2]
    elif change == 2:
        step[1] = rng.choice([op for op in BINARY if op[0] == step[1][0]] + [rng.choice(list(STRICT))])
    else:
        operand = rng.randrange(2, 5)
        step[operand] = other[operand]
    return [*program[:place], tuple(step), *program[place + 1 :]]


def verdict(source, target):
    verdicts = {"vacuous"}
    for inputs in product(VALUES, VALUES):
        try:
            before = run(source, *inputs)
        except Undefined:
            continue
        try:
            verdicts.add("proved" if run(target, *inputs) == before or before is None else "refuted")
        except Undefined:
            verdicts.add("refuted")
    return next(each for each in ("refuted", "proved", "vacuous") if each in verdicts)


def test_verdicts_agree_with_exhaustive_execution(tmp_path):
    rng = random.Random(5)
    sources = [[random_step(rng, 5 + n) for n in range(rng.randint(1, 4))] for _ in range(PROGRAMS)]
    pairs = [(source, mutated(rng, source)) for source in sources for _ in range(2)]
    results = validated(tmp_path, [(text(source), text(target)) for source, target in pairs])
    expected = [verdict(*pair) for pair in pairs]
    assert min(expected.count("proved"), expected.count("refuted")) > len(pairs) // 5
    wrong = [
        (pair, own) for pair, own, result in zip(pairs, expected, results, strict=True) if result["verdict"] != own
    ]
    assert not wrong
