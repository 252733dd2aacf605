"""A result lists each distinct fault, says what each needs, and explains a rule that cannot be judged."""

import re

import pytest
from support import compiler_for, first, judged, write_rules
from support.forked import verify, verify_json
from support.pairs import validated
from support.patterns import judged_drr

TO_EMPTY = """
    @pattern("tensor.cast")
    def cast_to_empty(op, rewriter):
        if not op.type.is_ranked_tensor or not op.type.has_static_shape:
            return None
        return rewriter.create("tensor.empty", op.type.shape, op.type.element_type)
    """


def rule(root, body):
    return f'@pattern("{root}")\ndef rule(op, rewriter):\n    {body}\n'


def test_a_small_fault_does_not_hide_a_grave_one(tmp_path):
    write_rules(tmp_path / "two.py", TO_EMPTY)
    status, [result] = verify_json("check", "two.py", "--export", "out", cwd=tmp_path)
    faults = result["faults"]
    assert [(each["kind"], each["needs"], each["site"]) for each in faults] == [
        ("miscompile", [], "two.py:7"),
        ("invalid-ir", ["encoding"], "two.py:7"),
    ]
    assert (status, result["undecided"]) == (1, [])
    assert [result[name] for name in ("kind", "reason", "counterexample")] == [
        faults[0][name] for name in ("kind", "reason", "counterexample")
    ]
    assert all(f"Fault: {each['kind']}" in (tmp_path / each["counterexample"]).read_text() for each in faults)
    shown = verify("check", "two.py", cwd=tmp_path).stdout
    assert shown.index("miscompile in") < shown.index("invalid-ir in") < shown.index("It needs: encoding")


def test_faults_differ_by_their_site_and_it_is_the_innermost_return():
    text = """
        def helper(op):
            return op.rhs

        @fold("arith.subi")
        def rule(op):
            if op.type != integer_type(8):
                return None
            if is_one(op.rhs):
                return op.lhs
            return helper(op)
        """
    assert sorted(fault.site.line for fault in first(text).faults) == [4, 11]


def test_a_kept_result_has_the_lines_of_the_file_as_it_is_now(tmp_path):
    sites = []
    for text in (TO_EMPTY, f"\n\n{TO_EMPTY}", TO_EMPTY.replace("None\n", "None\n\n")):
        write_rules(tmp_path / "two.py", text)
        [result] = verify_json("check", "two.py", cwd=tmp_path, env={"VERIFY_CACHE": str(tmp_path / "cache")})[1]
        sites.append((result["faults"][0]["site"], result["seconds"] == 0))
    assert sites == [("two.py:7", False), ("two.py:9", True), ("two.py:8", False)]


def test_a_path_with_no_model_does_not_hide_a_fault():
    result = first(rule("arith.subi", 'return rewriter.create("nvvm.rcp.f", op.lhs) if is_one(op.rhs) else op.lhs'))
    assert (result.verdict, [each.verdict for each in result.undecided]) == ("refuted", ["unsupported"])


SCALAR = "if op.type.is_scalar and"
NEEDY = {
    "poison": rule(
        "arith.select",
        'return rewriter.create("arith.andi", op.condition, op.true_value)'
        f" {SCALAR} op.type == I1 and is_zero(op.false_value) else None",
    ),
    "signed-zero": rule(
        "arith.addf",
        f"return op.lhs {SCALAR} not op.fast_math and float_constant(op.rhs) is not None"
        " and float_constant(op.rhs).is_exactly(0.0) else None",
    ),
    "non-finite": rule(
        "arith.subf",
        f"return rewriter.constant(zero_attr(op.type)) {SCALAR} not op.fast_math and op.lhs == op.rhs else None",
    ),
    "i0": rule(
        "arith.muli",
        'return rewriter.create("arith.muli", op.lhs, rewriter.constant(one_attr(op.type)))'
        f" {SCALAR} op.rhs.is_constant and (is_one(op.rhs) or (op.type.is_integer and op.type.width == 0)) else None",
    ),
    "empty": rule(
        "tensor.rank",
        "return constant_index(op.tensor.type.shape[0] // op.tensor.type.shape[0])"
        " if op.tensor.type.has_rank and op.tensor.type.rank == 1 and op.tensor.type.has_static_shape else None",
    ),
    "huge": rule(
        "tensor.dim",
        "return constant_index(op.source.type.shape[0] % (1 << 40))"
        " if op.source.type.has_rank and op.source.type.rank == 1 and op.source.type.has_static_shape else None",
    ),
    "mixed-shapes": rule(
        "arith.andi",
        "return op.rhs if is_zero(op.rhs) and not op.type.has_encoding and not op.rhs.type.has_encoding else None",
    ),
    "undefined-source": rule(
        "arith.divui",
        "return rewriter.constant(integer_attr(op.type, constant_int(op.lhs).udiv(constant_int(op.rhs))))"
        " if op.type == integer_type(8) and not op.exact"
        " and constant_int(op.lhs) is not None and constant_int(op.rhs) is not None else None",
    ),
}


@pytest.mark.parametrize("need", NEEDY)
def test_a_fault_says_what_it_needs_and_is_gone_without_that(need):
    result = first(NEEDY[need])
    assert {fault.needs for fault in result.faults} == {(need,)}, result.reason
    assumed = first(NEEDY[need], assume_no=[need])
    assert (assumed.verdict, assumed.scope["assumed"]) == ("proved", f"no {need}"), assumed.reason
    others = [each for each in NEEDY if each != need]
    assert first(NEEDY[need], assume_no=others).verdict == "refuted"


@pytest.mark.parametrize(
    ("root", "number"),
    [
        ("tensor.pad", "op.low[0].literal if len(op.low) == 1 and op.low[0].is_literal else None"),
        (
            "tensor.extract_slice",
            "op.strides[0].literal if len(op.strides) and op.strides[0].is_literal else None",
        ),
        ("tosa.reshape", "op.new_shape[0] if len(op.new_shape) == 1 else None"),
        ("affine.apply", "op.map.results[0].value if op.map.results[0].is_constant else None"),
    ],
)
def test_an_index_in_an_attribute_may_be_huge(root, number):
    text = rule(root, f"number = {number}\n    return op.updated() if number is None or number * 2 != 1 else None")
    assert {fault.needs for fault in first(text).faults} == {("huge",)}
    assert first(text, assume_no=["huge"]).verdict == "proved"


def test_a_plainer_input_is_sought_among_sizes_as_large_as_those_of_the_odd_one():
    _, unguarded = judged(
        """
        @pattern("tensor.dim")
        def rule(op, rewriter):
            type_ = op.source.type
            if not (type_.has_rank and type_.rank == 2 and type_.has_static_shape):
                return None
            if not guard("small", (type_.shape[0] < 1000) & (type_.shape[1] < 1000)):
                return None
            return op.updated() if type_.shape[0] * type_.shape[1] != 1 else None
        """
    )
    assert [(fault.kind, fault.needs) for fault in unguarded.faults] == [("crash", ())]


def test_an_ordinary_input_on_a_later_path_takes_the_place_of_an_odd_one():
    result = first(
        rule(
            "arith.addi",
            "return op.lhs if op.type.is_integer and (op.type.width == 0 or True) and op.rhs.is_constant else None",
        )
    )
    assert result.faults[0].needs == ()


def test_an_assumption_is_part_of_the_key_of_the_cache(tmp_path):
    write_rules(tmp_path / "r.py", NEEDY["poison"])
    statuses = [verify("check", "r.py", *more, cwd=tmp_path).returncode for more in ((), ("--assume-no", "poison"), ())]
    assert statuses == [1, 0, 1]
    assert verify("check", "r.py", "--assume-no", "luck", cwd=tmp_path).returncode == 2


def function(body, type_="i1"):
    return f"func.func @f(%x: {type_}, %y: {type_}) -> {type_} {{\n{body}\nreturn %0 : {type_}\n}}\n"


@pytest.mark.compiler
def test_a_function_has_faults_and_needs_too(tmp_path):
    pairs = [
        (
            function("%f = arith.constant false\n%0 = arith.select %x, %y, %f : i1"),
            function("%0 = arith.andi %x, %y : i1"),
        ),
        (
            function("%z = arith.constant 0.0 : f32\n%0 = arith.addf %x, %z : f32", "f32"),
            function("%0 = arith.maximumf %x, %x : f32", "f32"),
        ),
        (function("%0 = arith.addi %x, %y : i8", "i8"), function("%0 = arith.divui %x, %y : i8", "i8")),
    ]
    results = validated(tmp_path, pairs, "--export", "out")
    assert [[fault["needs"] for fault in each["faults"]] for each in results] == [
        [["poison"]],
        [["signed-zero"]],
        [[], []],
    ]
    assert "undefined" in results[2]["faults"][1]["reason"]
    assert compiler_for("mlir-opt-22").run((tmp_path / results[2]["faults"][1]["counterexample"]).read_text()).succeeded
    assumed = validated(tmp_path, pairs, "--assume-no", "poison", "--assume-no", "signed-zero")
    assert [each["verdict"] for each in assumed] == ["proved", "proved", "refuted"]
    assert assumed[0]["scope"]["assumed"] == "no poison, signed-zero"


ALIGN_TWICE = """
    @fold("arith.andi")
    def rule(op):
        add = op.lhs.defining_op("arith.addi")
        inner = add and add.lhs.defining_op("arith.andi")
        if not inner or inner.rhs != op.rhs or not op.type.is_scalar:
            return None
        mask, bump = constant_int(op.rhs), constant_int(add.rhs)
        if mask is None or bump is None or bump != ~mask or (bump & (bump + 1)) != 0{}:
            return None
        return add.lhs
    """


def test_a_width_that_cannot_be_left_open_is_bounded():
    result = first(ALIGN_TWICE.format(""))
    assert (result.verdict, result.scope["width"]) == ("proved", "1 to 64, 128"), result.reason


def test_a_rule_that_is_wrong_at_one_of_those_widths_is_refuted():
    is_43 = "(bump == ~mask + (1 << 42)) & (op.type.is_integer and op.type.width == 43)"
    result = first(ALIGN_TWICE.replace("bump != ~mask", f"(bump != ~mask) & ~({is_43})").format(""))
    assert (result.verdict, "i43" in result.counterexample.example.source.lines[0]) == ("refuted", True)


def test_a_rule_for_other_widths_is_not_proved_by_the_usual_ones():
    assert first(ALIGN_TWICE.format(" or not op.type.is_integer or op.type.width <= 128")).verdict == "unknown"


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        (
            "return op.lhs if is_zero(op.rhs) and op.type.is_float else None",
            "vacuous",
            "`op.type.is_float` at rule.py:4 never holds",
        ),
        ("return None if not op.type.is_memref else op.lhs", "vacuous", "`op.type.is_memref` at rule.py:4 never holds"),
        (
            "return op.lhs if op.type.is_scalar and is_zero(op.rhs) else None",
            "vacuous",
            "the source is undefined wherever it fires",
        ),
        ('return op.lhs.defining_op("nvvm.rcp.f")', "unsupported", "see docs/tasks/check-a-dialect.md"),
        ('return op.lhs.defining_op("arith.adddi")', "error", 'did you mean "arith.addi"?'),
        ("return op.lsh", "error", "arith.divui has no `lsh`; did you mean `lhs`?"),
        ("return op.numerator", "error", "its fields are lhs, rhs, exact"),
        ("return op.lhs.numerator", "error", "this Value has no `numerator`; `defining_op` gives"),
        ("return op.type.get_rank()", "error", "this Type has no `get_rank`; did you mean"),
        ('return rewriter.create("arith.divui", op.lhs)', "error", "takes (lhs, rhs, exact, result_types)"),
        ('return rewriter.create("arith.divui", rewriter.create("arith.ori", op.lhs, op.lhs), op.rhs)', "proved", ""),
    ],
)
def test_an_error_teaches(body, verdict, words):
    result = first(rule("arith.divui", body))
    assert (result.verdict, words in (result.reason or "")) == (verdict, True), result.reason


@pytest.mark.compiler
def test_a_vacuous_pattern_names_its_constraint():
    text = """def IsScalar : If<"!isa<ShapedType>($0.getType())">; def IsFloat : If<"isa<FloatType>($0.getType())">;
        def : Pat<(Arith_AndIOp $x, $x), (replaceWithValue $x), [(IsScalar $x), (IsFloat $x)]>;"""
    assert re.search(r"`IsFloat` at own.td:\d+ never holds", judged_drr(text).reason)


def test_a_memory_space_is_no_encoding():
    body = "return op.input if op.type.is_memref and op.input.type.element_type == op.type.element_type"
    body += " and op.input.type.has_same_shape(op.type) else None"
    assert first(rule("arith.bitcast", body), assume_no=["encoding"]).verdict == "refuted"


@pytest.mark.compiler
def test_a_function_whose_every_input_is_assumed_away_says_so(tmp_path):
    pair = [function(f"%0 = arith.{name} %x, %y : tensor<0xi8>", "tensor<0xi8>") for name in ("addi", "subi")]
    [result] = validated(tmp_path, [pair], "--assume-no", "empty")
    assert (result["verdict"], "assumption: no empty" in result["reason"]) == ("vacuous", True)
