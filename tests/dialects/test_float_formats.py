"""Arithmetic in the formats beyond the basic four agrees with LLVM's APFloat, and with the processor."""

import operator
import platform
import random
from itertools import product

import pytest
from support import compiler_for
from support.running import printed_by

from verify.asm.types import read_type
from verify.base.context import entered
from verify.base.releases import ordinal
from verify.dialects import registry
from verify.ir.flags import NO_FAST_MATH, CmpFPredicate
from verify.ir.ssa import Value, Workspace
from verify.semantics.tensors import Lane
from verify.smt.solvers.portfolio import QUICK, THOROUGH, Question
from verify.smt.terms import dag as t
from verify.smt.terms.float_encodings import ENCODINGS, FLOAT_FORMATS
from verify.smt.terms.floats import Float
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.softfloat import FORMATS, Rounding
from verify.smt.terms.symbols import Key, Role, Symbol
from verify.smt.terms.values import Int, integer
from verify.smt.terms.words import Word

OPS = ("arith.scaling_extf", "arith.scaling_truncf")
FORMS = {form.name: form for form in FLOAT_FORMATS}
SMALL = [form for form in ENCODINGS if form.width <= 8 and form.name != "f8E5M3FNU"]
BINARY = ("addf", "subf", "mulf", "divf", "maximumf", "minimumf")
TO_APFLOAT = ["--convert-math-to-apfloat", "--convert-arith-to-apfloat"]


def width_of(name):
    return FORMS[name].width if name in FORMS else int(name[1:])


def as_float(form, bits):
    return Float(integer(FLOAT_FORMATS.index(form)), Word(integer(form.width), integer(bits)))


def meanings(cases):
    """The bits of each result, or None for poison. A case is an op, its operands with their types, and its type."""

    def meaning(name, operands, result):
        name, _, predicate = name.partition(" ")
        cls, values = registry()[name], [Value(read_type(type_), "x") for _, type_ in operands]
        if predicate:
            op = cls.build(CmpFPredicate[predicate[:-1].upper()], *values, NO_FAST_MATH)
        else:
            op = cls.build(*[read_type(result)] * cls.takes_its_types(), *values)
        [lane] = op.compute(*(Lane(Word.of(width_of(type_), bits)) for bits, type_ in operands))
        return None if lane.poison else lane.bits.unsigned.concrete()

    def run():
        workspace = Workspace(registry=registry())
        workspace.release = ordinal("22")
        with entered(workspace):
            return [meaning(*case) for case in cases]

    return run_concretely(run, Model()).result


def function_text(number, name, types, result):
    """It takes and prints bits. They are arguments, so that no folder computes the result."""
    lines = [f"%x{place} = arith.bitcast %a{place} : i{width_of(own)} to {own}" for place, own in enumerate(types)]
    is_cast = name.endswith(("extf", "truncf", "tofp", "tosi", "toui"))
    typed = f"{', '.join(types)} to {result}" if is_cast else types[0]
    width = width_of(result)
    lines += [f"%r = {name} {', '.join(f'%x{place}' for place in range(len(types)))} : {typed}"]
    lines += [f"%b = arith.bitcast %r : {result} to i{width}", f"%w = arith.extui %b : i{width} to i256"]
    lines += ["%c = arith.constant 64 : i256", "%s = arith.shrui %w, %c : i256"]
    lines += [f"%p{half} = arith.trunci %{half} : i256 to i64\nvector.print %p{half} : i64" for half in "ws"]
    signature = ", ".join(f"%a{place}: i{width_of(own)}" for place, own in enumerate(types))
    return f"func.func @f{number}({signature}) {{\n" + "\n".join(lines) + "\nreturn\n}\n"


def assert_agree(cases, flags):
    """Those that are poison are not run, since APFloat may abort on them."""
    expected = [(case, bits) for case, bits in zip(cases, meanings(cases), strict=True) if bits is not None]
    assert len(expected) > len(cases) * 0.8
    functions, calls = {}, []
    for number, ((name, operands, result), _) in enumerate(expected):
        callee = functions.setdefault((name, tuple(own for _, own in operands), result), len(functions))
        words = [(f"%c{number}_{n}", bits, f"i{width_of(own)}") for n, (bits, own) in enumerate(operands)]
        calls += [f"{value} = arith.constant {bits} : {own}" for value, bits, own in words]
        calls += [f"call @f{callee}({', '.join(w[0] for w in words)}) : ({', '.join(w[2] for w in words)}) -> ()"]
    module = "".join(function_text(number, *key) for key, number in functions.items())
    lowered = compiler_for("mlir-opt-22").run(
        module + "func.func @main() {\n" + "\n".join(calls) + "\nreturn\n}", flags
    )
    assert lowered.succeeded, lowered.errors
    printed = [half % (1 << 64) for half in printed_by(lowered.output)]
    differing = []
    for (case, bits), low, high in zip(expected, printed[::2], printed[1::2], strict=True):
        got, form = low | high << 64, FORMS.get(case[2])
        if got != bits and not (form and form.is_nan(got) and form.is_nan(bits)):
            differing.append((case, hex(bits), hex(got)))
    assert not differing, differing[:12]


def near_a_tie(rng, narrow, wide):
    """The bits of a wide number at or beside one of the narrow format, or halfway between two."""
    bits = rng.choice([rng.getrandbits(narrow.width), rng.randrange(4), narrow.from_python(1e300) - rng.randrange(3)])
    low, high = (narrow.value(each % (1 << narrow.width)) for each in (bits, bits + 1))
    number = wide.round(rng.choice([low, (low + high) / 2, (low + high) / 2, low * 2]))
    is_special = rng.random() < 0.05
    beside = number + rng.choice([0, 0, 1, -1]) * (number % (1 << wide.precision - 1) > 0 or wide.name != "f80")
    return wide.from_python(float(rng.choice(["nan", "inf", "-inf"]))) if is_special else beside % (1 << wide.width)


@pytest.mark.compiler
@pytest.mark.slow
def test_small_formats_agree_with_apfloat():
    rng, cases = random.Random(0), []
    for form in SMALL:
        name = form.name

        def any_number(form=form):
            return rng.choice([*[rng.getrandbits(form.width)] * 4, 0, 1, 1 << form.width - 1]), form.name

        # APFloat widens the NaN of f8E8M0FNU to an infinity.
        cases += [("arith.extf", [(bits, name)], "f32") for bits in range((1 << form.width) - (not form.has_sign))]
        # The lowering to APFloat makes invalid IR of an f64.
        for wide in (FORMS[own] for own in ("f32", "f32", "f16", "bf16")):
            cases += [("arith.truncf", [(near_a_tie(rng, form, wide), wide.name)], name) for _ in range(30)]
        # APFloat negates the operand of a difference, which it cannot do without a sign.
        for op, _ in product((op for op in BINARY if form.has_sign or op != "subf"), range(12)):
            cases.append((f"arith.{op}", [any_number(), any_number()], name))
        for _ in range(6):
            cases.append((f"arith.cmpf {rng.choice(['olt', 'ueq', 'oge'])},", [any_number(), any_number()], "i1"))
            # The runner's library rounds a fraction where it should drop it.
            cases.append(("arith.fptoui", [(form.from_python(rng.randrange(1, 8)), name)], "i32"))
            cases.append(("arith.uitofp", [(rng.choice([rng.randrange(600), (3 << 40) - 1, 3 << 40]), "i48")], name))
            cases += [("arith.negf", [any_number()], name), ("math.fma", [any_number() for _ in range(3)], name)] * (
                form.has_sign
            )
    assert_agree(cases, TO_APFLOAT)


@pytest.mark.compiler
def test_scaling_casts_agree_with_their_expansions():
    rng, cases = random.Random(0), []
    for narrow, wide, _ in product(("f4E2M1FN", "f8E4M3FN"), ("f16", "f32"), range(15)):
        power = rng.randrange(115, 140)
        scale = rng.choice([(power, "f8E8M0FNU"), (power << 23 | rng.getrandbits(23), "f32")])
        cases.append(("arith.scaling_extf", [(rng.getrandbits(width_of(narrow)), narrow), scale], wide))
        number = FORMS[wide].from_python(rng.uniform(-8, 8) * 2.0 ** (power - 127))
        cases.append(("arith.scaling_truncf", [(number, wide), scale], narrow))
    assert_agree(cases, ["--arith-expand", *TO_APFLOAT])


@pytest.mark.compiler
def test_wide_formats_agree_with_the_processor():
    rng, cases = random.Random(0), []
    for form in (FORMS["f128"], FORMS["f80"])[: 1 + (platform.machine() == "x86_64")]:

        def any_number(form=form):
            scale = 2 ** rng.choice([0, 0, 0, 3, 70, 16400, 16500])
            return form.round(FORMS["f128"].value(0x3FFF << 112 | rng.getrandbits(112)) / scale), form.name

        for op, _ in product(BINARY[:4], range(10)):
            cases.append((f"arith.{op}", [any_number(), any_number()], form.name))
        for narrow, _ in product(FORMATS[:2], range(25)):
            cases.append(("arith.truncf", [(near_a_tie(rng, narrow, form), form.name)], narrow.name))
            bits = rng.getrandbits(rng.choice([narrow.width, narrow.precision - 3]))
            cases.append(("arith.extf", [(bits, narrow.name)], form.name))
    assert_agree(cases, [])


@pytest.mark.parametrize("mode", Rounding)
def test_each_rounding_mode_agrees_with_softfloat(mode):
    """tf32 is an IEEE format, so exact fractions can speak for the conversions that are written in linear terms."""
    rng, narrow = random.Random(mode), FORMS["tf32"]
    for wide, _ in product((FORMATS[0], FORMATS[1], FORMS["f128"]), range(150)):
        bits = near_a_tie(rng, narrow, wide)
        ours = as_float(wide, bits).converted(integer(FLOAT_FORMATS.index(narrow)), integer(narrow.width), mode)
        assert ours.bits.unsigned.concrete() == narrow.carrier.converted(getattr(wide, "carrier", wide), bits, mode)


@pytest.mark.parametrize("name", ["f8E4M3FNUZ", "f8E8M0FNU", "tf32", "f80", "f128"])
@pytest.mark.parametrize("function", [operator.add, operator.mul])
def test_the_solver_computes_as_constants_fold(name, function):
    rng, form = random.Random(name), FORMS[name]
    x, y = (as_float(form, form.from_python(rng.uniform(0, 9))) for _ in range(2))
    unknown = Int(t.apply(Symbol(Key("x"), Role.BITS), t.const(form.width)))
    agrees = function(Float(x.format, x.bits.like(unknown)), y).bits.equals(function(x, y).bits)
    is_x = unknown == x.bits.signed
    assert Question((is_x & ~agrees).term).is_impossible(THOROUGH)
    assert not Question((is_x & agrees).term).is_impossible(QUICK)
