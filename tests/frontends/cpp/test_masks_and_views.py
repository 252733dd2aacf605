"""Masks, views of bytes, clones, bodies and lists of any length. Each right pattern has a wrong one beside it."""

import re

import pytest
from support.cpp import judged_cpp, pattern

pytestmark = pytest.mark.compiler

HEAD = "".join(
    f'#include "mlir/Dialect/{header}.h"\n'
    for header in ("Linalg/IR/Linalg", "Math/IR/Math", "MemRef/IR/MemRef", "SCF/IR/SCF", "Vector/IR/VectorOps")
)
DONE = " return success();"
ONE_LANE = """
    auto type = cast<VectorType>(op.getVector().getType());
    if (type.getRank() != 1 || type.isScalable() || type.getDimSize(0) != 1 || !op.getType().isSignlessInteger(8) ||
        op.getKind() != vector::CombiningKind::ADD || !op.getAcc()) return failure();
    auto around = dyn_cast<vector::MaskOp>(op->getParentOp());
    if (!around) return failure();
    {}
    Value lane = vector::ExtractOp::create(rewriter, op.getLoc(), op.getType(), op.getVector(), ValueRange(), first);
    Value on = vector::ExtractOp::create(rewriter, op.getLoc(), i1, around.getMask(), ValueRange(), first);
    Value sum = arith::AddIOp::create(rewriter, op.getLoc(), lane, op.getAcc());
    rewriter.replaceOpWithNewOp<arith::SelectOp>(around, on, sum, {});
"""
OUTSIDE = "Type i1 = rewriter.getI1Type(); auto first = rewriter.getDenseI64ArrayAttr({0});"
MASKED_LOAD = """
    SplatElementsAttr mask;
    if (!matchPattern(op.getMask(), m_Constant(&mask)) || mask.getSplatValue<bool>() != {} ||
        !op.getBase().getType().getLayout().isIdentity() || op.getType().getRank() != 1 ||
        op.getIndices().size() != 1) return failure();
    rewriter.replaceOpWithNewOp<vector::LoadOp>(op, op.getType(), op.getBase(), op.getIndices());
"""
VIEW = """
    if (!op.getType().getElementType().isF32()) return failure();
    Value shift = arith::ConstantIndexOp::create(rewriter, op.getLoc(), {});
    shift = arith::AddIOp::create(rewriter, op.getLoc(), op.getByteShift(), shift);
    rewriter.replaceOpWithNewOp<memref::ViewOp>(op, op.getType(), op.getSource(), shift, op.getSizes());
"""
THROUGH_A_VIEW = """
    auto view = op.getMemRef().getDefiningOp<memref::ViewOp>();
    if (!view || !op.getType().isF32()) return failure();
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, rewriter.getZeroAttr(op.getType()));
"""
CLONE = """
    IRMapping mapping; mapping.map(op.getLhs(), op.getRhs()); mapping.map(op.getRhs(), op.getLhs());
    if (op.getLhs().getType() != op.getRhs().getType()) return failure();
    rewriter.replaceOp(op, rewriter.clone(*op, mapping));
"""
EMPTY_MASK = """
    Block &body = op.getMaskRegion().front();
    if (body.getOperations().size() != 1 || {} || op->getNumResults() != 1) return failure();
    rewriter.replaceOp(op, cast<vector::YieldOp>(body.front()).getOperand(0));
"""
SPLAT = """
    if ({}) return failure();
    rewriter.replaceOpWithNewOp<tensor::SplatOp>(op, op.getType(), op.getElements().front(), ValueRange());
"""
FORALL = """
    auto loop = op.getSource().getDefiningOp<scf::ForallOp>();
    if (!loop || loop->getNumResults() != 1) return failure();
    rewriter.modifyOpInPlace(op, [&] { op.getSourceMutable().assign(loop.getOutputs()[0]); });
"""
UNIT_AXIS = """
    auto source = op.getSource().getType(), result = op.getType();
    if (source.getRank() != 2 || source.isScalable() || source.getDimSize({}) != 1 || result.getRank() != 1)
      return failure();
    Value turned = vector::TransposeOp::create(rewriter, op.getLoc(), {}, op.getSource(), ArrayRef<int64_t>{{1, 0}});
    rewriter.replaceOpWithNewOp<vector::ShapeCastOp>(op, result, turned);
"""
TURNED = "VectorType::get({source.getDimSize(1), source.getDimSize(0)}, source.getElementType())"
INVERSE = """
    auto inner = op.getOperand().getDefiningOp<math::LogOp>();
    if (!inner || !op.getType().isF32() || op.getFastmath() != arith::FastMathFlags::none ||
        inner.getFastmath() != arith::FastMathFlags::none) return failure();
    rewriter.replaceOp(op, inner.getOperand());
"""
AT_THE_MASK = OUTSIDE + " rewriter.setInsertionPoint(around);"
EMPTY = "op.getElements().empty()"
PATTERNS = {
    "KeepsAccumulator": ("vector::ReductionOp", ONE_LANE.format(AT_THE_MASK, "op.getAcc()"), "proved"),
    "IgnoresMask": ("vector::ReductionOp", ONE_LANE.format(AT_THE_MASK, "sum"), "refuted"),
    "BuildsInsideMask": ("vector::ReductionOp", ONE_LANE.format(OUTSIDE, "op.getAcc()"), "unsupported"),
    "LoadsAllLanes": ("vector::MaskedLoadOp", MASKED_LOAD.format("true"), "proved"),
    "LoadsNoLane": ("vector::MaskedLoadOp", MASKED_LOAD.format("false"), "refuted"),
    "ExpandsAllLanes": ("vector::ExpandLoadOp", MASKED_LOAD.format("true"), "proved"),
    "ExpandsNoLane": ("vector::ExpandLoadOp", MASKED_LOAD.format("false"), "refuted"),
    "SameBytes": ("memref::ViewOp", VIEW.format(0), "proved"),
    "OtherBytes": ("memref::ViewOp", VIEW.format(4), "refuted"),
    "ReadsBytesAsFloats": ("memref::LoadOp", THROUGH_A_VIEW, "unsupported"),
    "SwapsSum": ("arith::AddIOp", CLONE, "proved"),
    "SwapsDifference": ("arith::SubIOp", CLONE, "refuted"),
    "DropsEmptyMask": ("vector::MaskOp", EMPTY_MASK.format("op.getPassthru()"), "proved"),
    "DropsPassthru": ("vector::MaskOp", EMPTY_MASK.format("false"), "refuted"),
    "AllEqual": ("tensor::FromElementsOp", SPLAT.format(f"{EMPTY} || !llvm::all_equal(op.getElements())"), "proved"),
    "AnyElements": ("tensor::FromElementsOp", SPLAT.format(EMPTY), "refuted"),
    "SizeOfLoop": ("tensor::DimOp", FORALL, "proved"),
    "TurnsUnitAxis": ("vector::ShapeCastOp", UNIT_AXIS.format(0, TURNED), "proved"),
    "TurnsAnyAxis": ("vector::ShapeCastOp", UNIT_AXIS.format(0, TURNED).replace("!= 1 || r", "< 1 || r"), "refuted"),
    "UndoesLogarithm": ("math::ExpOp", INVERSE, "refuted"),
}
FILE = HEAD + "".join(pattern(name, op, body + DONE) for name, (op, body, _) in PATTERNS.items())


@pytest.mark.parametrize("name", PATTERNS)
def test_verdict(name):
    result = judged_cpp(FILE, f"{name}::")
    assert result.verdict == PATTERNS[name][2], result.reason
    assert result.verdict != "refuted" or result.kind == "miscompile"


def test_a_counterexample_has_the_mask_around_the_op():
    text = "\n".join(judged_cpp(FILE, "IgnoresMask").faults[0].example.source.lines)
    assert re.findall(r"vector\.\w+", text.replace("#vector.kind", "")) == [
        "vector.mask",
        "vector.reduction",
        "vector.yield",
    ]


def test_the_contents_that_a_loop_leaves_are_not_those_of_its_init():
    body = FORALL.replace("op.getSource()", "op.getTensor()").replace("getSourceMutable", "getTensorMutable")
    assert judged_cpp(HEAD + pattern("Reads", "tensor::ExtractOp", body + DONE)).verdict != "proved"


def test_a_proof_that_never_asks_for_a_mask_says_so():
    body = "if (!op.getType().isSignlessInteger(8)) return failure();"
    body += " IRMapping none; rewriter.replaceOp(op, rewriter.clone(*op, none));"
    assert (
        judged_cpp(HEAD + pattern("Again", "vector::ReductionOp", body + DONE)).scope["around the op"]
        == "no vector.mask"
    )
