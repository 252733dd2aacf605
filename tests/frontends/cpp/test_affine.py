"""Folds of affine maps, whose results may be any function of their dimensions and symbols."""

import pytest
from support.cpp import fold, judged_cpp

pytestmark = pytest.mark.compiler


def of_apply(body):
    head = '#include "mlir/Dialect/Affine/IR/AffineOps.h"\n'
    return judged_cpp(head + fold("affine::AffineApplyOp", f"AffineMap map = getMap(); {body}"))


@pytest.mark.parametrize(("start", "verdict"), [("map.getNumDims()", "proved"), ("0", "refuted")])
def test_symbols_come_after_dimensions(start, verdict):
    body = "auto s = dyn_cast<AffineSymbolExpr>(map.getResult(0)); if (!s) return {};"
    assert of_apply(f"{body} return getOperand({start} + s.getPosition());").verdict == verdict


@pytest.mark.parametrize(("order", "kinds"), [("in", {"crash"}), ("llvm::reverse(in)", {"crash", "miscompile"})])
def test_folding_agrees_with_a_run_and_may_overflow(order, kinds):
    result = of_apply(
        "SmallVector<Attribute> out; auto in = adaptor.getMapOperands();"
        f" if (failed(map.constantFold(llvm::to_vector({order}), out))) return {{}}; return out[0];"
    )
    assert ({str(each.kind) for each in result.faults}, result.undecided) == (kinds, ())
