// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: AffineLinearizeIndexOp::fold
// Without guard: none
// Fault: invalid-ir: affine.linearize_index needs an operand for each entry that is marked as dynamic
// Checked against the models of: 21
// Title: `affine.linearize_index` folds a poison basis into invalid IR
// Cause: Every constant operand of the basis is erased, and only an integer becomes static, so a poison one leaves a marker without a value.
// Where: AffineLinearizeIndexOp::fold, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: rare
// Needs: poison
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: affine.linearize_index needs an operand for each entry that is marked as dynamic
// Guard: before line 5139: if (llvm::any_of(adaptor.getDynamicBasis(), [](Attribute size) { return size && (!isa<IntegerAttr>(size) || cast<IntegerAttr>(size).getInt() <= 0); })) return {};
// Upstream: https://github.com/llvm/llvm-project/pull/183650

// CHECK-LABEL: func.func @AffineLinearizeIndexOp__fold
// CHECK: return
func.func @AffineLinearizeIndexOp__fold(%x: index, %y: index) -> index {
  %c2 = arith.constant 2 : index
  %poison = ub.poison : index
  %0 = "affine.linearize_index"(%x, %y, %c2, %poison) <{static_basis = array<i64: -9223372036854775808, -9223372036854775808>, operandSegmentSizes = array<i32: 2, 2>}> : (index, index, index, index) -> (index)
  return %0 : index
}
