"""A scope names only the widths, ranks and float formats that the rule or function has."""

import pytest
from support import ROOT, first, verify_json
from support.pairs import validated

ANY = {"width": "any", "rank": "any", "size": "any"}
SELECT = (
    "@fold('arith.select')\ndef rule(op):\n    return op.true_value if op.true_value == op.false_value and {} else None"
)
NEGATION = """
@fold("arith.negf")
def rule(op):
    inner = op.input.defining_op("arith.negf")
    return inner.input if inner and op.type.is_scalar and op.type.width {} else None
"""


def test_an_op_that_admits_only_scalar_i8():
    _, [result] = verify_json("check", ROOT / "tests" / "cases" / "inputs" / "only_i8.py")
    assert (result["verdict"], result["scope"]) == ("proved", {"width": "8", "rank": None, "size": None})


@pytest.mark.parametrize(
    ("condition", "scope"),
    [
        ("True", ANY),
        ("op.type.is_scalar", {"width": "any"}),
        ("op.type.is_index", {}),
        ("op.type.element_type.is_float", {"rank": "any", "size": "any"}),
        ("op.type.is_integer and op.type.width <= 64", {"width": "0 to 64"}),
        ("(op.type == integer_type(8)) | (op.type == integer_type(32))", {"width": "8, 32"}),
        ("op.type.is_vector and op.type.rank == 2", ANY | {"rank": "2"}),
        ("op.type.is_ranked_tensor and op.type.rank == 0", {"width": "any", "rank": "0"}),
        ("op.type.is_ranked_tensor and len(op.type.shape) < 3", ANY | {"rank": "0 to 2"}),
        ("op.type.is_ranked_tensor and len(op.type.shape) == 4", ANY | {"rank": "4"}),
        ("op.type.is_unranked_tensor", ANY),
        ("op.type.is_integer and op.type.width > 64", {"width": "65 and up"}),
        ("any_of(op.type == integer_type(bits) for bits in (1, 8, 16, 32, 64))", {"width": "1, 8, 16, 32, 64"}),
        ("op.type.is_vector and op.type.rank >= 2", ANY | {"rank": "2 and up"}),
        (
            "op.condition.type.is_scalar and op.type == ranked_tensor_type([4], integer_type(8))",
            {"width": "8", "rank": "1", "size": "4"},
        ),
    ],
)
def test_what_a_rule_takes(condition, scope):
    result = first(SELECT.format(f"({condition})"))
    assert (result.verdict, result.scope) == ("proved", scope)


@pytest.mark.parametrize(("width", "formats"), [("<= 16", "f16, bf16"), (">= 64", "f64")])
def test_the_float_formats_that_a_rule_takes(width, formats):
    assert first(NEGATION.format(width)).scope == {"floats": formats}


@pytest.mark.compiler
def test_a_function_of_integers_or_of_one_format_names_no_formats(tmp_path):
    def doubled(type_, operands):
        body = f"%0 = tosa.add {operands} : ({type_}, {type_}) -> {type_}\nreturn %0 : {type_}"
        return f"func.func @f(%x: {type_}, %y: {type_}) -> {type_} {{\n{body}\n}}\n"

    pairs = [(doubled(type_, "%x, %y"), doubled(type_, "%y, %x")) for type_ in ("tensor<2xi8>", "tensor<2xf32>")]
    for result in validated(tmp_path, pairs):
        assert (result["verdict"], any(result["scope"].values())) == ("proved", False)


def test_two_bounds_on_one_thing_are_both_shown():
    result = first(
        """
        @pattern("linalg.reduce", max_rank=1)
        def rule(op, rewriter):
            if op.inputs[0].defining_op("scf.if") is None:
                return None
            return rewriter.create("linalg.reduce", op.inputs, op.inits, op.dimensions, op.body)
        """
    )
    assert result.scope["operands"] == "up to 2 inputs / up to 4 in a list"


def test_the_bound_on_widths_is_not_put_on_one_that_the_rule_computes():
    result = first(
        """
        @pattern("math.ctlz")
        def rule(op, rewriter):
            if not op.type.is_signless_integer or op.type.width != 33 and op.type.width != 2:
                return None
            wide = rewriter.create("arith.extui", integer_type(op.type.width * 2), op.operand)
            zeros = rewriter.create("arith.trunci", op.type, rewriter.create("math.ctlz", wide))
            return rewriter.create("arith.subi", zeros, rewriter.constant(integer_attr(op.type, 2)))
        """
    )
    assert (result.verdict, "i33" in result.counterexample.example.source.lines[0]) == ("refuted", True)
