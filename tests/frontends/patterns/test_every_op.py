"""Ops with lists of operands, arrays and regions, in the pattern languages and in Python."""

import pytest
from support import first
from support.patterns import judged_among, judged_drr

pytestmark = pytest.mark.compiler

INCLUDES = "".join(f'include "mlir/Dialect/{name}/IR/{name}Ops.td"\n' for name in ("Tensor", "Index", "Math", "UB"))
SAME_TYPE = 'If<"$0.getType() == $1.getType()">'
DRR = {
    "def : Pat<(Tensor_ExtractOp (Tensor_InsertOp $x, $_, $at), $at), (replaceWithValue $x)>;": "proved",
    "def : Pat<(Tensor_ExtractOp (Tensor_InsertOp $x, $_, $_), $_), (replaceWithValue $x)>;": "refuted",
    "def : Pat<(Tensor_ExtractOp (Tensor_SplatOp $x, $_), $_), (replaceWithValue $x)>;": "proved",
    "def : Pat<(Tensor_ExtractOp $t, (variadic $i, $j)), (Tensor_ExtractOp $t, (variadic $j, $i))>;": "refuted",
    f"def : Pat<(Tensor_ConcatOp:$r $_, (variadic $x)), (replaceWithValue $x), [({SAME_TYPE} $r, $x)]>;": "proved",
    "def : Pat<(Tensor_ConcatOp $d, (variadic $x, $y)), (Tensor_ConcatOp $d, (variadic $y, $x))>;": "refuted",
    "def : Pat<(Tensor_ExtractSliceOp $x, $o, $s, $t, $a, $b, $c),"
    " (Tensor_ExtractSliceOp $x, $o, $s, $t, $a, $b, $c)>;": "proved",
    "def : Pat<(Tensor_DimOp (Tensor_PadOp $x, $_, $_, $_, $_, $_), $i), (Tensor_DimOp $x, $i)>;": "refuted",
    "def : Pat<(Index_AddOp $x, (Index_ConstantOp $c)), (replaceWithValue $x),"
    ' [(If<"$0.getInt() == 0"> $c)]>;': "proved",
    "def : Pat<(Index_AddOp $x, (Index_ConstantOp $_)), (replaceWithValue $x)>;": "refuted",
    "def : Pat<(SelectOp $_, $x, (PoisonOp $_)), (replaceWithValue $x)>;": "proved",
    "def : Pat<(Math_AbsIOp (Math_AbsIOp $x)), (Math_AbsIOp $x)>;": "proved",
    "def : Pat<(Math_FloorOp $x, $f), (Math_CeilOp $x, $f)>;": "refuted",
    "def : Pat<(Tensor_ExtractOp $t, I1:$i), (Tensor_ExtractOp $t, $i)>;": "error",
}


@pytest.mark.parametrize(("text", "verdict"), DRR.items())
def test_drr(text, verdict):
    result = judged_drr(text, among=DRR, includes=INCLUDES)
    assert result.verdict == verdict, result.reason


ON_LINALG = {
    "def : Pat<(Tensor_ExtractOp (FillOp (variadic $x), $_), $_), (replaceWithValue $x)>;": "proved",
    "def : Pat<(Tensor_ExtractOp (FillOp $_, (variadic $init)), $at), (Tensor_ExtractOp $init, $at)>;": "refuted",
}


@pytest.mark.parametrize(("text", "verdict"), ON_LINALG.items())
def test_drr_on_linalg(text, verdict):
    prelude = """include "mlir/IR/PatternBase.td"
        include "mlir/Dialect/Tensor/IR/TensorOps.td"
        include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
        class If<string test> : Constraint<CPred<test>>;
        """
    result = judged_among("own.td", prelude, list(ON_LINALG), text)
    assert result.verdict == verdict, result.reason


PDLL_PRELUDE = (
    '#include "mlir/Dialect/Tensor/IR/TensorOps.td"\n#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"\n'
)
SLICE = (
    "Pattern => replace op<tensor.extract_slice>(x: Value, o: ValueRange, s: ValueRange, t: ValueRange) "
    "{{static_offsets = a: Attr, static_sizes = b: Attr, static_strides = c: Attr, operandSegmentSizes = n: Attr}} "
    "with op<tensor.extract_slice>(x, o, s, t) {{static_offsets = a, static_sizes = b, static_strides = c{}}};"
)
PDLL = {
    "Pattern => replace op<tensor.extract>(op<tensor.insert>(x: Value, _: Value, at: ValueRange), at)"
    " with x;": "proved",
    "Pattern => replace op<tensor.extract>(op<tensor.insert>(x: Value, _: Value, _: ValueRange), _: ValueRange)"
    " with x;": "refuted",
    SLICE.format(", operandSegmentSizes = n"): "proved",
    SLICE.format(""): "refuted",
    "Pattern => replace op<linalg.transpose>(x: Value<t: Type>, _: Value<t>) "
    '{permutation = attr<"array<i64: 0, 1>">} with x;': "proved",
    "Pattern => replace op<linalg.transpose>(x: Value<t: Type>, _: Value<t>) "
    '{permutation = attr<"array<i64: 1, 0>">} with x;': "refuted",
}


@pytest.mark.parametrize(("text", "verdict"), PDLL.items())
def test_pdll(text, verdict):
    result = judged_among("own.pdll", PDLL_PRELUDE, list(PDLL), text)
    assert result.verdict == verdict, result.reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ("root", "body", "verdict"),
    [
        ("math.absi", 'op.operand if op.operand.defining_op("math.absi") else None', "proved"),
        ("math.ctpop", "op.operand", "refuted"),
        ("math.sin", 'rewriter.create("math.cos", op.operand)', "refuted"),
        ("index.constant", "rewriter.constant(op.value)", "proved"),
        (
            "linalg.add",
            "op.updated(inputs=[op.inputs[1], op.inputs[0]]) if op.inputs[0].type == op.inputs[1].type else None",
            "proved",
        ),
        ("linalg.sub", "op.updated(inputs=[op.inputs[1], op.inputs[0]])", "refuted"),
        ("linalg.matmul", "op.outputs[0]", "refuted"),
        ("scf.if", "op.updated(then_region=op.else_region, else_region=op.then_region)", "refuted"),
        ("func.call", "op.updated()", "proved"),
    ],
)
@pytest.mark.slow
def test_python(root, body, verdict):
    result = first(f'@pattern("{root}")\ndef rule(op, rewriter):\n    return {body}\n', max_rank=2)
    assert result.verdict == verdict, result.reason
