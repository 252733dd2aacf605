// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: FoldTransposeCreateMask::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: vector.constant_mask needs all lanes, or none
// Checked against the models of: 21
// Title: A `vector.transpose` that changes what is scalable folds into an invalid mask
// Cause: The verifier lets a transpose change which axes are scalable, and the mask that is built for its type is invalid.
// Where: FoldTransposeCreateMask::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: a transpose that changes which axes are scalable
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: vector.constant_mask needs all lanes, or none
// Guard: before line 6480: if (transpOp.getResultVectorType().isScalable()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @FoldTransposeCreateMask__matchAndRewrite
// CHECK: return
func.func @FoldTransposeCreateMask__matchAndRewrite() -> vector<[2]xi1> {
  %0 = "vector.constant_mask"() <{mask_dim_sizes = array<i64: 1>}> : () -> (vector<2xi1>)
  %1 = "vector.transpose"(%0) <{permutation = array<i64: 0>}> : (vector<2xi1>) -> (vector<[2]xi1>)
  return %1 : vector<[2]xi1>
}
