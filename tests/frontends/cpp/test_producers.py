"""Any code may stand between a producer that touches memory and the matched op."""

import pytest
from support.cpp import judged_cpp, pattern

pytestmark = pytest.mark.compiler

HEAD = '#include "mlir/Dialect/MemRef/IR/MemRef.h"\n'
SIZE = (
    "auto made = op.getSource().getDefiningOp<memref::AllocOp>();"
    " if (!made || made.getType().getRank() != 2 || made.getDynamicSizes().size() != 2"
    " || !matchPattern(op.getIndex(), m_Zero())) return failure();"
    " rewriter.replaceOp(op, made.getDynamicSizes()[{}]); return success();"
)
FILE = HEAD + "".join(
    [
        pattern("OwnSize", "memref::DimOp", SIZE.format(0)),
        pattern("OtherSize", "memref::DimOp", SIZE.format(1)),
        pattern(
            "StoresWhatWasLoaded",
            "memref::StoreOp",
            "auto load = op.getValue().getDefiningOp<memref::LoadOp>();"
            " if (!load || load.getMemref() != op.getMemref() || !op.getIndices().empty()) return failure();"
            " if (!load.getType().isIndex()) return failure(); rewriter.eraseOp(op); return success();",
        ),
        pattern(
            "LoadsFromNew",
            "memref::LoadOp",
            "if (!op.getMemref().getDefiningOp<memref::AllocOp>() || !op.getType().isIndex()"
            " || !op.getIndices().empty()) return failure();"
            " rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op, 0); return success();",
        ),
    ]
)


def test_the_sizes_of_a_new_buffer_are_known():
    assert judged_cpp(FILE, "OwnSize").verdict == "proved"
    assert judged_cpp(FILE, "OtherSize").kind == "miscompile"


@pytest.mark.parametrize("name", ["StoresWhatWasLoaded", "LoadsFromNew"])
def test_memory_may_have_changed_since(name):
    result = judged_cpp(FILE, name)
    assert result.verdict == "unknown", result.reason
