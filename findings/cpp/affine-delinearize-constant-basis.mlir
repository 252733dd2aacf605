// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: AffineDelinearizeIndexOp::fold
// Without guard: none
// Fault: invalid-ir: affine.delinearize_index needs a basis that is positive
// Checked against the models of: 21
// Title: `affine.delinearize_index` folds a basis that is not positive into invalid IR
// Cause: A constant basis that is not positive is made static, which the verifier rejects.
// Where: AffineDelinearizeIndexOp::fold, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: affine.delinearize_index needs a basis that is positive
// Guard: before line 4816: if (llvm::any_of(adaptor.getDynamicBasis(), [](Attribute size) { return isa_and_present<IntegerAttr>(size) && cast<IntegerAttr>(size).getInt() <= 0; })) return failure();
// Upstream: https://github.com/llvm/llvm-project/pull/205288

// CHECK-LABEL: func.func @AffineDelinearizeIndexOp__fold
// CHECK: return
func.func @AffineDelinearizeIndexOp__fold(%x: index) -> (index, index) {
  %c2 = arith.constant 2 : index
  %c-2 = arith.constant -2 : index
  %0, %1 = "affine.delinearize_index"(%x, %c2, %c-2) <{static_basis = array<i64: -9223372036854775808, -9223372036854775808>}> : (index, index, index) -> (index, index)
  return %0, %1 : index, index
}
