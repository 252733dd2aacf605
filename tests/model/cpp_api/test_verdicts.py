"""Where the model of the C++ API was once wrong, `verify check` now gives the verdict that the library warrants."""

import pytest
from support import write_rules
from support.forked import verify_json
from support.patterns import DRR_PRELUDE, compiler_22


def _zeroing(operand, zero, test="true"):
    return f"Pat<(Arith_XOrIOp {operand}:$x, $x), {zero}, [(If<[{{ {test} }}]> $x)]>"


def _constant(cpp):
    return f"(Arith_ConstantOp (Call<[{{ {cpp} }}]> $x))"


def _created(cpp):
    return f"(Call<[{{ {cpp} }}]> $x)"


def _of_constants(op, cpp):
    """`a` and `b` are the two numbers."""
    numbers = "APInt a = cast<IntegerAttr>($1).getValue(), b = cast<IntegerAttr>($2).getValue(); bool o;"
    call = f"[&] {{ {numbers} return $_builder.getIntegerAttr($0.getType(), {cpp}); }}()"
    source = f"({op}:$r (Arith_ConstantOp APIntAttr:$a), (Arith_ConstantOp APIntAttr:$b), $f)"
    return f"Pat<{source}, (Arith_ConstantOp (Call<[{{ {call} }}]> $r, $a, $b))>"


def _all_ones(type_, cpp):
    source = f"(Arith_OrIOp {type_}:$x, (Arith_ConstantOp APIntAttr:$k))"
    return f'Pat<{source}, {_constant(cpp)}, [(If<"cast<IntegerAttr>($0).getValue().isAllOnes()"> $k)]>'


CONSTANT_INT = _created("arith::ConstantIntOp::create($_builder, $_loc, $0.getType(), 0)")
SHAPED = "cast<ShapedType>($0.getType())"
STATIC = f"isa<RankedTensorType>($0.getType()) && {SHAPED}.hasStaticShape()"

PATTERNS = {
    "ConstantIntOnIndex": (_zeroing("AnyType", CONSTANT_INT, "$0.getType().isIntOrIndex()"), "crash: ConstantIntOp"),
    "ConstantIntOnInteger": (_zeroing("AnySignlessInteger", CONSTANT_INT), "proved"),
    "CloneWithShapedElement": (
        _zeroing("AnyType", _constant(f"$_builder.getZeroAttr({SHAPED}.clone($0.getType()))"), STATIC),
        "latent crash: clone needs an element type",
    ),
    "CloneWithElement": (
        _zeroing("AnyType", _constant(f"$_builder.getZeroAttr({SHAPED}.clone(getElementTypeOrSelf($0)))"), STATIC),
        "proved",
    ),
    "NegativeI16": (_all_ones("I16", "$_builder.getI16IntegerAttr(-1)"), "latent crash: an APInt needs a value"),
    "NegativeI8": (_all_ones("I8", "$_builder.getI8IntegerAttr(-1)"), "proved"),
    "SignedSumAtI0": (_of_constants("Arith_AddIOp", "a.sadd_ov(b, o)"), "latent crash: sadd_ov needs a width"),
    "SignedDifferenceAtI0": (_of_constants("Arith_SubIOp", "a.ssub_ov(b, o)"), "latent crash: ssub_ov needs a width"),
    "UnsignedProductAtI0": (_of_constants("Arith_MulIOp", "a.umul_ov(b, o)"), "latent crash: umul_ov needs a width"),
    "UnsignedSumAtI0": (_of_constants("Arith_AddIOp", "a.uadd_ov(b, o)"), "proved"),
    "WideSignExtensionOfI0": (
        _of_constants("Arith_AddIOp", "(a + b).sext(a.getBitWidth() + 65).trunc(a.getBitWidth())"),
        "crash: APInt::sext to more than 64 bits",
    ),
    "BoolFromWideAPInt": (_zeroing("I1", _constant("IntegerAttr::get($0.getType(), APInt(64, 0))")), "proved"),
    "BoolFromEvenAPInt": (_zeroing("I1", _constant("IntegerAttr::get($0.getType(), APInt(64, 2))")), "miscompile"),
    "ByteFromWideAPInt": (
        _zeroing("I8", _constant("IntegerAttr::get($0.getType(), APInt(64, 0))")),
        "latent crash: an IntegerAttr needs the width",
    ),
    "ShapeOfUnranked": (
        _zeroing(
            "AnyType",
            _constant("$_builder.getZeroAttr($0.getType())"),
            f"$0.getType().isIndex() || (isa<UnrankedTensorType>($0.getType()) && !{SHAPED}.getShape().empty())",
        ),
        "proved",
    ),
}

RULES = {
    "all_ones": ("op.type.is_index", "integer_attr(INDEX, ap_int(64, -1))", "proved"),
    "narrow_all_ones": (
        "op.type == integer_type(32)",
        "integer_attr(op.type, ap_int(32, -1))",
        "latent crash: an APInt needs a value",
    ),
    "wide_all_ones": ("op.type == integer_type(65)", "integer_attr(op.type, ap_int(65, -1))", "miscompile"),
    "signed_all_ones": (
        "op.type.is_integer",
        "integer_attr(op.type, ap_int(op.type.width, -1, signed=True))",
        "proved",
    ),
    "below_minus_one": (
        "op.type == integer_type(8)",
        "op.lhs if scalar_int(op.rhs).ult(-1) else op.rhs",
        "miscompile",
    ),
}


def _outcomes(*arguments):
    def outcome(result):
        fault = f"{'latent ' * result['latent']}{result['kind']}" if result["kind"] else result["verdict"]
        return f"{fault}: {result['reason']}"

    return {result["name"]: outcome(result) for result in verify_json("check", *arguments, "-j", 1)[1]}


def _assert_start_with(outcomes, expected):
    assert {name: outcomes[name][: len(start)] for name, start in expected.items()} == expected


@pytest.mark.compiler
def test_patterns(tmp_path):
    path = tmp_path / "patterns.td"
    path.write_text(DRR_PRELUDE + "".join(f"def {name} : {text};\n" for name, (text, _) in PATTERNS.items()))
    outcomes = _outcomes(path, "--mlir-opt", compiler_22())
    _assert_start_with(outcomes, {name: start for name, (_, start) in PATTERNS.items()})


def test_rules(tmp_path):
    text = "".join(
        f'@fold("arith.ori", name="{name}")\ndef {name}(op):\n'
        f"    return ({result}) if ({test}) & is_all_ones(op.rhs) else None\n"
        for name, (test, result, _) in RULES.items()
    )
    outcomes = _outcomes(write_rules(tmp_path / "rules.py", text))
    _assert_start_with(outcomes, {name: start for name, (*_, start) in RULES.items()})


@pytest.mark.parametrize(
    ("rule", "guard", "reason"),
    [
        ("arith.ceildivsi-constants", "wider-than-i1", "an APInt needs a value that fits its width; got 1 at i1"),
        ("arith.mulsi-extended-constants", "nonzero-width", "mulhs needs a width of at least 1"),
    ],
)
@pytest.mark.slow
def test_a_step_of_upstream_that_asserts_is_in_its_rule(rule, guard, reason):
    status, results = verify_json("all", "-k", rule, "-j", 1)
    assert status == 0
    assert [result["reason"] for result in results if result["without_guard"] == guard] == [reason]
