"""A rule's inputs are all that the verifier admits: every type, and every form of constant."""

import random
import re
from fractions import Fraction

import pytest
from support import COMPILERS, ROOT, compiler_for, first, judged, mutated, tool, verify_json, write_rules
from support.pairs import validated
from support.patterns import compiler_22, judged_drr, outcome

from verify.ir.float_formats import releases_with
from verify.reproduce.reproducer import function_text
from verify.smt.terms.float_encodings import ENCODINGS

CASES = ROOT / "tests" / "cases" / "inputs"


def rule(op, body):
    lines = "".join(f"    {line}\n" for line in body.strip().split("\n"))
    return f'@pattern("{op}")\ndef sample(op, rewriter):\n{lines}'


def source_of(result):
    return function_text("f", result.counterexample.example)


def assert_is_real_input(result, compiler="mlir-opt-22"):
    parsed = compiler_for(compiler).run(source_of(result))
    assert parsed.succeeded, parsed.errors


@pytest.mark.compiler
def test_patterns_that_are_wrong_on_other_types_and_on_sparse_constants(tmp_path):
    files = (CASES / "other-types.td", CASES / "sparse.td")
    status, results = verify_json("check", *files, "--mlir-opt", compiler_22(), "--export", tmp_path, "-j1")
    expected = {
        "WidthOfSelect": ("crash", "complex<f32>"),
        "SelectF8": ("miscompile", "f8E"),
        "CastCast": ("invalid-ir", "memref<"),
        "AddZero": ("miscompile", "sparse<"),
    }
    assert (status, [result["name"] for result in results]) == (1, list(expected))
    for result, (kind, shown) in zip(results, expected.values(), strict=True):
        text = (tmp_path / result["counterexample"]).read_text()
        assert (result["kind"], shown in text.partition("func.func")[2]) == (kind, True)
        assert compiler_for("mlir-opt-22").run(text).succeeded


@pytest.mark.compiler
def test_the_sparse_crash_of_addi_is_a_finding():
    proved, unguarded = judged(mutated("arith/constants.py", "", ""), "addi-constants")
    assert (proved.verdict, unguarded.without_guard) == ("proved", "no-sparse-index")
    assert not unguarded.counterexample.latent
    for compiler in map(compiler_for, COMPILERS):
        for text in ((CASES / "sparse-index-crash.mlir").read_text(), source_of(unguarded)):
            assert compiler.run(text, ["--canonicalize"]).crashed


WRONG_SELECT = "return op.true_value if op.true_value == op.false_value or {} else None"
IS_FLOAT_OF = "op.type.is_float and op.type.width == {}"
ONLY_WRONG_ON = {
    "memref<2xi8>": "op.type.is_memref & op.type.has_static_shape",
    "memref<*xi8>": "op.type.is_memref & ~op.type.has_rank",
    "memref<0xi8>": "op.type.is_memref and op.type.has_rank and op.type.shape.contains(0)",
    "memref<?xi8>": "op.type.is_ranked_memref & ~op.type.has_static_shape",
    "tensor<2xcomplex<f32>>": "op.type.is_tensor & op.type.element_type.is_complex",
    "!llvm.ptr<8>": "op.type.is_scalar & ~op.type.is_number & ~op.type.is_complex",
    "vector<2x!llvm.ptr<8>>": "op.type.is_vector & ~op.type.element_type.is_number",
    "tensor<2xvector<2xi8>>": "op.type.is_tensor & op.type.element_type.is_vector",
    "f4E2M1FN": IS_FLOAT_OF.format(4),
    "tf32": IS_FLOAT_OF.format(19),
    "f80": IS_FLOAT_OF.format(80),
    "f128": IS_FLOAT_OF.format(128),
}


@pytest.mark.compiler
@pytest.mark.parametrize("type_", ONLY_WRONG_ON)
def test_a_rule_that_is_wrong_on_one_kind_of_type(type_):
    result = first(rule("arith.select", WRONG_SELECT.format(f"({ONLY_WRONG_ON[type_]})")))
    assert (result.verdict, result.counterexample.example.arguments[-1][1]) == ("refuted", type_)
    assert_is_real_input(result)


def test_a_format_that_does_not_exist_is_no_input():
    assert first(rule("arith.select", WRONG_SELECT.format(f"({IS_FLOAT_OF.format(24)})"))).verdict == "proved"


def test_memrefs_of_different_sizes_can_be_selected():
    body = (
        "if op.type.is_memref:\n    return rewriter.create('arith.select', op.condition, op.true_value, op.false_value)"
    )
    assert first(rule("arith.select", body)).verdict == "proved"
    body = "if op.type.is_ranked_memref & is_one(op.condition):\n    return op.false_value"
    assert first(rule("arith.select", body)).verdict == "refuted"


KNOWN_FORMS = "k.is_poison | k.is_number | k.is_resource | k.is_sparse | (k.is_dense & k.type.element_type.is_number)"
ONLY_WRONG_FOR = {
    "sparse<": "k.is_sparse",
    "emitc.opaque": f"~({KNOWN_FORMS}) & k.type.is_integer",
    "llvm.mlir.undef": f"~({KNOWN_FORMS}) & k.type.is_vector & k.type.element_type.is_number",
    "complex.constant": "k.type.is_complex & ~k.is_poison & ~k.is_foreign",
    "dense<(": "k.is_dense & k.type.element_type.is_complex",
    'dense<"': "k.holds_strings",
    "2 : ui8": "k.is_integer & k.type.is_unsigned_integer",
    "memref<": "k.is_dense & k.type.is_memref",
}


@pytest.mark.compiler
@pytest.mark.parametrize("text", ONLY_WRONG_FOR)
def test_a_rule_that_is_wrong_on_one_kind_of_constant(text):
    body = f"k = op.true_value.constant\nif k is not None and {ONLY_WRONG_FOR[text]}:\n    return op.true_value"
    result = first(rule("arith.select", body))
    assert text in source_of(result)
    assert_is_real_input(result)


@pytest.mark.compiler
@pytest.mark.parametrize("form", ["is_sparse", "is_resource"])
def test_two_attributes_may_differ_and_hold_the_same_element(form):
    body = f"""
a, b = op.lhs.constant, op.rhs.constant
if a is not None and b is not None and a.{form} & b.{form} & (op.predicate == Predicate.eq):
    if op.type.rank == 0:
        return rewriter.constant(bool_attr(op.type, a == b))
"""
    result = first(rule("arith.cmpi", body))
    first_constant, second_constant = (
        line.partition("=")[2] for line in result.counterexample.example.source.lines[:2]
    )
    assert first_constant != second_constant
    assert_is_real_input(result)


def test_equal_constants_of_an_empty_memref_are_one_value():
    body = "a, b = op.true_value.constant, op.false_value.constant\nif a is not None and b is not None and a == b:"
    assert first(rule("arith.select", f"{body}\n    return op.true_value")).verdict == "proved"


def test_a_fault_that_no_op_of_upstream_can_show_is_unknown():
    body = f"if op.true_value.attribute.is_foreign and {IS_FLOAT_OF.format(8)}:\n    return op.true_value"
    assert first(rule("arith.select", body)).verdict == "unknown"


def test_main_has_no_arith_constant_of_unsigned_elements():
    body = "if op.type.has_static_shape & op.type.element_type.is_unsigned_integer:"
    result = first(rule("tensor.empty", f"{body}\n    return rewriter.constant(zero_attr(op.type))"))
    assert (result.counterexample.kind, result.counterexample.releases) == ("invalid-ir", ("main",))


@pytest.mark.parametrize("op", ["tosa.abs", "tosa.clamp", "tosa.mul", "tosa.negate"])
def test_tosa_takes_small_floats_and_quantized_types(op):
    assert first(rule(op, "op.type.element_type.width")).counterexample.kind == "crash"
    body = "if op.type.element_type.is_float and op.type.element_type.width == 8:\n    return op.updated()"
    assert first(rule(op, body)).verdict == "unsupported"


@pytest.mark.compiler
def test_a_builtin_attribute_need_not_come_from_arith():
    pattern = """def P : Pat<(Arith_AddIOp I8:$x, $y, $_), (replaceWithValue $x),
      [(If<"matchPattern($0, m_Zero()) && cast<arith::ConstantOp>($0.getDefiningOp()).getValue()"> $y)]>;"""
    result = judged_drr(pattern)
    assert outcome(result).startswith("crash: cast<ConstantOp>")
    assert_is_real_input(result)


@pytest.mark.compiler
def test_the_nneg_flag_of_main_is_an_input():
    body = "inner = op.input.defining_op('arith.extui')\nreturn inner and op.updated(input=inner.input{})"
    result = first(rule("arith.extui", body.format("")))
    assert (result.counterexample.releases, "nneg" in source_of(result)) == (("main",), True)
    assert_is_real_input(result, "iree-opt")
    assert first(rule("arith.extui", body.format(", non_neg=inner.non_neg"))).verdict == "proved"


ADDS_NEGATIVE_ZERO = "k = float_constant(op.rhs)\nif k is not None and k.is_exactly(-0.0):\n    return op.lhs\n"


def test_a_rule_that_computes_names_the_floats_that_it_covers():
    result = first(rule("arith.addf", ADDS_NEGATIVE_ZERO))
    assert (result.verdict, result.scope["floats"]) == ("proved", "f16, bf16, f32, f64")
    assert "floats" not in first(rule("arith.select", WRONG_SELECT.format(False))).scope


@pytest.mark.parametrize("rest", ["", ADDS_NEGATIVE_ZERO], ids=["alone", "beside-a-sound-case"])
def test_a_case_for_floats_without_arithmetic_is_unsupported(rest):
    result = first(rule("arith.addf", f"if {IS_FLOAT_OF.format(8)}:\n    return op.lhs\n{rest}"))
    assert (result.verdict, "arithmetic on floats" in result.reason) == ("unsupported", True)


def test_a_crash_is_found_even_on_floats_without_arithmetic():
    result = first(
        rule("arith.addf", f"op.type.element_type.width // (op.type.element_type.width - 8)\n{ADDS_NEGATIVE_ZERO}")
    )
    assert (result.counterexample.kind, "f8E" in source_of(result)) == ("crash", True)


def test_the_shape_of_a_vector_in_a_tensor_is_unsupported():
    body = "if op.type.is_vector and op.type.rank == 1:\n    return op.indices[0]"
    assert first(rule("tensor.extract", body)).verdict == "unsupported"


@pytest.mark.compiler
def test_a_new_constant_of_a_scalable_vector_of_i0_is_a_printed_bound():
    to_zero = "if op.lhs == op.rhs and {}:\n    return rewriter.constant(zero_attr(op.type))"
    bound = "new scalable constants"
    assert first(rule("arith.xori", to_zero.format("op.type.is_vector"))).scope[bound] == "not of i0"
    assert bound not in first(rule("arith.xori", to_zero.format("op.type.is_vector & ~op.type.is_scalable"))).scope
    assert bound not in next(judged(mutated("arith/constants.py", "", ""), "addi-constants")).scope
    only_there = "op.type.is_scalable and op.type.element_type.is_integer and op.type.element_type.width == 0"
    assert first(rule("arith.xori", to_zero.format(only_there))).verdict == "unsupported"
    beside_a_sound_case = f"{to_zero.format(only_there)}\n{to_zero.format('op.type.is_scalar')}"
    assert first(rule("arith.xori", beside_a_sound_case)).verdict == "unsupported"
    for type_, is_valid in (("vector<[4]xi0>", False), ("vector<[4]xi1>", True), ("vector<4xi0>", True)):
        assert compiler_for("mlir-opt-22").run(f"%0 = arith.constant dense<0> : {type_}").succeeded == is_valid


RESHAPES_TO_SCALABLE = """
class WidenOp(CustomOp):
    name = "acme.widen"
    input = operand()

    def verify(self):
        source, result = self.input.type, self.type
        self.expect(source.is_vector and result.is_scalable and source.rank == 1 and result.rank == 1, "needs rows")
        self.expect(source.shape[0] == result.shape[0], "needs one size")
        self.expect((source.element_type == I1) & (result.element_type == I1), "needs bits")

    def meaning(self, rewriter, input):
        return rewriter.constant(poison_attr(self.type))


@fold("acme.widen")
def sample(op):
    return reshape_attr(op.input.attribute, op.type) if op.input.attribute.{} else None
"""


@pytest.mark.compiler
def test_a_new_constant_of_a_scalable_vector_must_be_a_splat(tmp_path):
    dense, splat = (
        verify_json("check", write_rules(tmp_path / f"{test}.py", RESHAPES_TO_SCALABLE.format(test)))[1][0]
        for test in ("is_dense", "is_splat")
    )
    assert (dense["kind"], "needs a splat" in dense["reason"], splat["verdict"]) == ("invalid-ir", True, "proved")
    for compiler in map(compiler_for, COMPILERS):
        assert "vector splat" in compiler.run("%0 = arith.constant dense<[0, 1]> : vector<[2]xi8>").errors


@pytest.mark.compiler
@pytest.mark.parametrize("compiler_name", ["mlir-opt-19", "iree-opt"])
def test_constants_of_every_float_format_are_read_as_the_compiler_has_them(compiler_name, tmp_path):
    """The compiler prints most in decimal. Each must come back as the bits that it was given, and as no others."""
    rng, pairs, release = random.Random(0), [], compiler_for(compiler_name).release
    for form in (each for each in ENCODINGS if release in releases_with(each.name)):
        if form.name == "tf32" and release == "19":
            continue  # That release cannot write its bits as an integer of its own width.
        samples = range(1 << form.width) if form.width <= 8 else [rng.getrandbits(form.width) for _ in range(64)]
        if form.width > 64:
            # MLIR reads a decimal as a double, and so gets no other number back itself.
            samples = [form.round(Fraction(rng.uniform(-1, 1)) * Fraction(2) ** n, n % 2) for n in range(-320, 320, 10)]
        floats, integers = (f"tensor<{len(samples)}x{element}>" for element in (form.name, f"i{form.width}"))
        numbers = [bits for bits in samples if not form.is_nan(bits)]
        numbers += numbers[: len(samples) - len(numbers)]
        cast = f"arith.constant dense<{numbers}> : {integers}\n%1 = arith.bitcast %0 : {integers} to {floats}"
        source = f"func.func @f() -> {floats} {{\n%0 = {cast}\nreturn %1 : {floats}\n}}\n"
        folded = compiler_for(compiler_name).run(
            source, ["--canonicalize", "--mlir-print-elementsattrs-with-hex-if-larger=-1"]
        )
        assert "bitcast" not in folded.output
        pairs.append((source, re.sub(r"^module \{|\}\s*$", "", folded.output)))
    results = validated(tmp_path, pairs, compiler=tool(compiler_name))
    assert [result["verdict"] for result in results] == ["proved"] * len(pairs)


@pytest.mark.compiler
def test_the_nans_of_every_small_format_are_the_compilers():
    cases = [(form, bits) for form in ENCODINGS if form.width <= 8 for bits in range(1 << form.width)]
    body = "%0 = arith.constant {:#x} : {}\n%1 = arith.cmpf uno, %0, %0 : {}\nreturn %1 : i1"
    text = "".join(
        f"func.func @f{number}() -> i1 {{ {body.format(bits, form.name, form.name)} }}\n"
        for number, (form, bits) in enumerate(cases)
    )
    found = re.findall(r"constant (true|false)", compiler_for("iree-opt").run(text, ["--canonicalize"]).output)
    assert [
        case for case, answer in zip(cases, found, strict=True) if case[0].is_nan(case[1]) != (answer == "true")
    ] == []
