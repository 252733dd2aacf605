// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: CanonializeEmptyMaskOp::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: arith.select needs one kind of container; got tensor<2xi8> and vector<2xi1>
// Checked against the models of: 21
// Title: An empty `vector.mask` with a passthru becomes an invalid `arith.select`
// Cause: An empty mask with a passthru becomes an `arith.select`, even where its result is no vector of the mask's shape.
// Where: CanonializeEmptyMaskOp::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: a mask around no op, a result that is no vector
// Compilers: 19 does not show it; 21 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: arith.select needs one kind of container; got tensor<2xi8> and vector<2xi1>
// Guard: before line 7102: if (maskOp.getNumResults() != 1 || !isa<VectorType>(maskOp.getResult(0).getType()) || cast<VectorType>(maskOp.getResult(0).getType()).getShape() != maskOp.getMask().getType().getShape()) return failure();
// Upstream: https://github.com/llvm/llvm-project/pull/183781

// CHECK-LABEL: func.func @CanonializeEmptyMaskOp__matchAndRewrite
// CHECK: return
func.func @CanonializeEmptyMaskOp__matchAndRewrite(%x: vector<2xi1>, %y: tensor<2xi8>, %z: tensor<2xi8>) -> tensor<2xi8> {
  %0 = vector.mask %x, %y {
    vector.yield %z : tensor<2xi8>
  } : vector<2xi1> -> (tensor<2xi8>)
  return %0 : tensor<2xi8>
}
