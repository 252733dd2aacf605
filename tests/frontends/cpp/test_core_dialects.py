"""What the folds of math, linalg and vector need: the host's libm, memrefs, and loops over every element."""

import pytest
from support.cpp import judged_cpp, pattern

pytestmark = pytest.mark.compiler

HEAD = "".join(
    f'#include "mlir/Dialect/{name}/IR/{header}.h"\n'
    for name, header in (("Math", "Math"), ("MemRef", "MemRef"), ("Linalg", "Linalg"), ("Vector", "VectorOps"))
)
SINE = (
    "FloatAttr a; if (!matchPattern(op.getOperand(), m_Constant(&a)) || !a.getType().isF64()) return failure();"
    " double x = a.getValue().convertToDouble(); double y = {};"
    " rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, FloatAttr::get(a.getType(), APFloat(y))); return success();"
)
CAST = (
    "auto cast = op->getOperand({}).getDefiningOp<memref::CastOp>();"
    " if (!cast || cast.getSource().getType() != cast.getType() || op->getOperand(0).getType() != cast.getType())"
    " return failure(); rewriter.modifyOpInPlace(op, [&] {{ op->setOperand(0, cast.getSource()); }}); return success();"
)
ALL_SET = (
    "DenseIntElementsAttr mask; if (!matchPattern(op.getCondition(), m_Constant(&mask)))"
    " return failure(); if (!isa<VectorType>(op.getType())) return failure();"
    " for (bool lane : mask.getValues<bool>()) if ({}) return failure();"
    " rewriter.replaceOp(op, op.getTrueValue()); return success();"
)
PATTERNS = {
    "Sine": ("math::SinOp", SINE.format("sin(x)"), "proved"),
    "Cosine": ("math::SinOp", SINE.format("cos(x)"), "refuted"),
    "AtLowPrecision": ("math::SinOp", SINE.format("sinf(x)"), "refuted"),
    "DropsCast": ("linalg::DotOp", CAST.format(0), "proved"),
    "TakesOtherOperand": ("linalg::DotOp", CAST.format(1), "refuted"),
    "AllLanesSet": ("arith::SelectOp", ALL_SET.format("!lane"), "proved"),
    "NoLaneSet": ("arith::SelectOp", ALL_SET.format("lane"), "refuted"),
}
FILE = HEAD + "".join(pattern(name, op, body) for name, (op, body, _) in PATTERNS.items())


@pytest.mark.parametrize("name", PATTERNS)
def test_verdict(name):
    result = judged_cpp(FILE, name)
    assert result.verdict == PATTERNS[name][2], result.reason
    assert result.verdict == "proved" or result.kind == "miscompile"
