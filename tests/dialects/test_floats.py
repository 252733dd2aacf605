"""Softfloat agrees with two oracles that we did not write, and each abstraction of it agrees with softfloat."""

import random
from itertools import product

import pytest
from support import first
from support.running import printed_by

from verify.base.context import entered
from verify.dialects import registry
from verify.dialects.arith.float_base import FloatOp
from verify.ir.elements import Element, Family
from verify.ir.flags import NO_FAST_MATH, CmpFPredicate
from verify.ir.ssa import Value, Workspace
from verify.ir.types import Type
from verify.prove.results import Verdict
from verify.semantics.tensors import Lane
from verify.smt.solvers.solver import Answer, Solver
from verify.smt.terms import dag as t
from verify.smt.terms.float_terms import operation
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.softfloat import FORMATS, WIDEST, Rounding
from verify.smt.terms.symbols import Role, Symbol
from verify.smt.terms.values import Int, integer
from verify.smt.terms.words import Word
from verify.smt.theories.float_lemmas import float_lemmas
from verify.smt.theories.ieee import OPERATORS, IEEEWriter


def magnitude(rng, form):
    """Mostly at or beside a boundary."""
    powers = (0, 1, 2, -1, 7, 8, 11, 15, 16, 24, 31, 53, -14, -24, -126, 127, 128)
    landmarks = [0, 0, form.infinity, form.infinity, form.quiet_nan, *map(form.power_of_two, powers)]
    if rng.random() < 0.5:
        landmarks = [0, form.infinity, form.power_of_two(0), form.power_of_two(1)]
    half_a_unit = 1 << max(form.precision - rng.choice(FORMATS).precision - 1, 0)
    offset = rng.choice([0, 0, 0, 0, 1, -1, half_a_unit, 3 * half_a_unit, rng.getrandbits(form.precision)])
    return rng.randrange(form.sign_bit) if rng.random() < 0.15 else (rng.choice(landmarks) + offset) % form.sign_bit


def signed_bits(rng, form):
    return magnitude(rng, form) - rng.choice([0, form.sign_bit])


def whole_number(rng):
    power = 1 << rng.choice([0, 1, 7, 8, 11, 15, 16, 24, 25, 53, 54, 63, 127, 128])
    return abs(power + rng.choice([0, 0, 1, -1, 3, -16, (power >> 8) + 1, (power >> 24) + 1, rng.randrange(power)]))


def arguments(rng, name):
    index = rng.randrange(len(FORMATS))
    form = FORMATS[index]
    if name == "narrow":
        return index, rng.randrange(len(Rounding)), rng.randrange(2), magnitude(rng, WIDEST)
    if name == "from_integer":
        return index, whole_number(rng)
    if name == "capped_integer_part":
        return index, rng.choice([13, 65, 129]), magnitude(rng, form)
    if name == "integral":
        return index, rng.randrange(len(Rounding)), magnitude(rng, form)
    pick = signed_bits if name in ("add", "multiply_add", "magnitude") else magnitude
    return index, *(pick(rng, form) for _ in range(ARITY[name] - 1))


ARITY = dict.fromkeys(("add", "multiply", "divide", "remainder", "integral"), 3) | {"narrow": 4, "multiply_add": 4}
ARITY |= dict.fromkeys(("widen", "from_integer", "integer_part", "magnitude", "square_root"), 2)


def unknowns(count):
    return [t.apply(Symbol(f"float{i}", Role.NUMBER, low=-(1 << 130), high=1 << 130)) for i in range(count)]


def assert_lemmas_hold(term, variables, samples):
    lemmas = t.and_(*(lemma.term for lemma in float_lemmas(term.term)))
    for values in samples:
        assert t.substitute(lemmas, dict(zip(variables, map(t.const, values), strict=True))) is t.TRUE, values


@pytest.mark.parametrize("name", ARITY)
def test_lemmas_hold(name):
    rng, variables = random.Random(name), unknowns(ARITY[name])

    def sample():
        values = list(arguments(rng, name))
        if rng.random() < 0.2:  # A term's arguments mean nothing on some paths, and may then be anything.
            place = rng.randrange(len(values))
            values[place] = rng.choice([-1, -4, 5, 1 << 64, -values[place], values[place] + (1 << 31)])
        return values

    assert_lemmas_hold(operation(name, *map(Int, variables)), variables, (sample() for _ in range(1000)))


def test_lemmas_hold_of_a_conversion():
    rng, variables = random.Random(0), unknowns(5)
    target, mode, negative, source, a = map(Int, variables)
    cases = product(range(-1, 5), range(len(Rounding)), range(2), range(-1, 5), range(4))
    samples = ((*case[:4], magnitude(rng, FORMATS[min(case[3], 3)])) for case in cases)
    assert_lemmas_hold(operation("narrow", target, mode, negative, operation("widen", source, a)), variables, samples)


def test_lemmas_hold_of_a_comparison_with_a_converted_integer():
    rng, variables = random.Random(0), unknowns(3)
    format_, number, b = map(Int, variables)

    def sample():
        index, value = arguments(rng, "from_integer")
        form = FORMATS[index]
        near = operation("from_integer", integer(index), value).term.param + rng.randrange(-2, 3)
        return (
            rng.choice([index] * 9 + [-1]),
            rng.choice([value] * 9 + [-value]),
            rng.choice([near, magnitude(rng, form)]),
        )

    difference = operation("difference", format_, operation("from_integer", format_, number), b)
    assert_lemmas_hold(difference, variables, (sample() for _ in range(1500)))


@pytest.mark.parametrize("name", sorted(OPERATORS))
def test_softfloat_agrees_with_the_ieee_theory(name):
    rng, facts, agreements = random.Random(name), [], []
    for case in range(120):
        values = arguments(rng, name)
        variable = t.apply(Symbol(f"last{case}", Role.NUMBER, low=-(1 << 130), high=1 << 130))
        facts.append(t.eq(variable, t.const(values[-1])))
        symbolic = operation(name, *map(integer, values[:-1]), Int(variable))
        agreements.append((symbolic == operation(name, *map(integer, values))).term)
    for claim, answer in ((t.and_(*agreements), Answer.SAT), (t.not_(t.and_(*agreements)), Answer.UNSAT)):
        solver = Solver(100_000_000, logic="QF_FPBV")
        solver.load(IEEEWriter().assertion(t.and_(*facts, claim)))
        assert solver.check() is answer


def scalar(name):
    for index, form in enumerate(FORMATS):
        if form.name == name:
            return Type(Element(integer(Family.FIRST_FLOAT + index), integer(form.width)))
    return Type(Element(integer(Family.SIGNLESS), integer(int(name[1:]))))


def meaning(mnemonic, source, result, operands, predicate):
    """The result's bits, or None for poison."""

    def run():
        with entered(Workspace(registry=registry())):
            cls, value = registry()[f"arith.{mnemonic}"], Value(scalar(source), "x")
            if mnemonic == "cmpf":
                op = cls.build(predicate, value, value, NO_FAST_MATH)
            else:
                op = cls.build(*[value] * len(operands)) if source == result else cls.build(scalar(result), value)
            [lane] = op.compute(*(Lane(Word.of(value.type.element.width, bits)) for bits in operands))
            return None if lane.poison else lane.bits.unsigned.term.param

    return run_concretely(run, Model()).result


def runner_cases(rng):
    for form, _ in product(FORMATS, range(3)):
        name = form.name
        for mnemonic in ("addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf") * 3:
            yield mnemonic, name, name, [signed_bits(rng, form), signed_bits(rng, form)], None
        yield "negf", name, name, [signed_bits(rng, form)], None
        yield "bitcast", name, f"i{form.width}", [signed_bits(rng, form)], None
        for predicate in CmpFPredicate:
            yield "cmpf", name, "i1", [signed_bits(rng, form), signed_bits(rng, form)], predicate
        for mnemonic in ("fptosi", "fptoui") * 3:
            yield mnemonic, name, rng.choice(["i8", "i32", "i64"]), [signed_bits(rng, form)], None
        # The runner converts to a 16-bit float through f32, which must not round too.
        for mnemonic, source in product(("sitofp", "uitofp"), ("i16", *["i64" if form.width > 16 else "i24"] * 3)):
            yield mnemonic, source, name, [rng.choice([1, -1]) * whole_number(rng)], None
        for other in FORMATS * 3:
            if other.width == 2 * form.width:
                yield "extf", name, other.name, [signed_bits(rng, form)], None
                yield "truncf", other.name, name, [signed_bits(rng, other)], None


def runner_function(index, mnemonic, source, result, operands, predicate):
    """The operands are arguments, so that the processor computes the result and no folder does."""
    width, result_width = (int(name.lstrip("bfi")) for name in (source, result))
    names = [f"%x{i}" for i in range(len(operands))]
    types = source if source == result or predicate is not None else f"{source} to {result}"
    lead = "" if predicate is None else f"{predicate.name.lower()}, "
    body = [f"%r = arith.{mnemonic} {lead}{', '.join(names)} : {types}"]
    body.append(f"%b = arith.bitcast %r : {result} to i{result_width}")
    body.append(f"%w = arith.{'bitcast' if result_width == 64 else 'extui'} %b : i{result_width} to i64")
    signature = ", ".join(f"{name}: {source}" for name in names)
    function = f"func.func @f{index}({signature}) -> i64 {{\n" + "\n".join(body) + "\nreturn %w : i64\n}\n"
    patterns = [f"0x{bits % (1 << width):0{width // 4}X}" for bits in operands]
    call = [f"%c{index}_{i} = arith.constant {bits} : {source}" for i, bits in enumerate(patterns)]
    passed = ", ".join(f"%c{index}_{i}" for i in range(len(operands)))
    call.append(f"%r{index} = call @f{index}({passed}) : ({', '.join([source] * len(operands))}) -> i64")
    return function, "\n".join([*call, f"vector.print %r{index} : i64\n"])


OPS = {f"arith.{case[0]}" for case in runner_cases(random.Random(0))}


def test_each_float_op_is_run():
    own = {name for name, op in registry().items() if issubclass(op, FloatOp) and name.startswith("arith.")}
    assert own - OPS == {"arith.scaling_extf", "arith.scaling_truncf"}, "`test_float_formats.py` runs those two"


@pytest.mark.compiler
def test_meanings_agree_with_the_runner():
    cases = list(runner_cases(random.Random(0)))
    functions, calls = zip(*(runner_function(index, *case) for index, case in enumerate(cases)), strict=True)
    module = f"{''.join(functions)}func.func @main() {{\n{''.join(calls)}return\n}}\n"
    forms = {form.name: form for form in FORMATS}
    for case, number in zip(cases, printed_by(module), strict=True):
        expected, got, form = meaning(*case), number % (1 << 64), forms.get(case[2])
        if form and form.is_nan(expected) and form.is_nan(got):
            continue
        if case[0] in ("maxnumf", "minnumf") and not any(bits % form.sign_bit for bits in case[3]):
            got = expected + got % form.sign_bit
        assert expected in (None, got), case


IS = """
def has(value, number):
    constant = float_constant(value)
    return constant is not None and constant.is_exactly(number)

@pattern("arith.{}")
def rule(op, rewriter):
    "A rewrite."
    {}
"""


@pytest.mark.parametrize(
    ("root", "body", "verdict"),
    [
        (
            "addf",
            "if op.type.is_scalar and has(op.lhs, 2.0) and has(op.rhs, 3.0): "
            "return rewriter.constant(float_attr(op.type, 5.0))",
            Verdict.PROVED,
        ),
        ("mulf", "if has(op.rhs, 2.0): return rewriter.create('arith.addf', op.lhs, op.lhs)", Verdict.PROVED),
        ("addf", "return rewriter.create('arith.addf', op.lhs, op.rhs, op.fast_math)", Verdict.PROVED),
        ("addf", "if has(op.rhs, 0.0): return op.lhs", Verdict.REFUTED),
        ("addf", "if has(op.rhs, 0.0) and op.fast_math.nsz: return op.lhs", Verdict.PROVED),
        ("negf", "return rewriter.create('arith.negf', op.input, FastMathFlags(nsz=True))", Verdict.REFUTED),
        ("negf", "return rewriter.create('arith.negf', op.input, FastMathFlags(ninf=True))", Verdict.REFUTED),
        ("negf", "return rewriter.create('arith.negf', op.input, FastMathFlags(afn=True))", Verdict.UNKNOWN),
        ("negf", "if op.fast_math.afn: return op.input", Verdict.UNKNOWN),
        (
            "negf",
            "if op.fast_math.afn: return rewriter.create('arith.negf', op.input, FastMathFlags(nnan=True))",
            Verdict.REFUTED,
        ),
        ("maxnumf", "return rewriter.create('arith.maximumf', op.lhs, op.rhs)", Verdict.REFUTED),
        ("maximumf", "if op.fast_math.nnan: return rewriter.create('arith.maxnumf', op.lhs, op.rhs)", Verdict.REFUTED),
    ],
)
def test_verdicts(root, body, verdict):
    assert first(IS.format(root, body)).verdict is verdict
