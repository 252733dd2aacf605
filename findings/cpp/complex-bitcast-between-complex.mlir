// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: MergeComplexBitcast::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: complex.bitcast needs a complex number and a number of its width; got complex<i32> to complex<f32>
// Checked against the models of: 21
// Title: Two `complex.bitcast` ops merge into an invalid one
// Cause: Two bitcasts are merged into one between two complex types, which its verifier rejects.
// Where: MergeComplexBitcast::matchAndRewrite, lib/Dialect/Complex/IR/ComplexOps.cpp
// Likelihood: rare
// Needs: a complex number of integers
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: complex.bitcast needs a complex number and a number of its width; got complex<i32> to complex<f32>
// Guard: before line 131: if (isa<ComplexType>(op.getType()) && isa<ComplexType>(defining.getOperand().getType())) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @MergeComplexBitcast__matchAndRewrite
// CHECK: return
func.func @MergeComplexBitcast__matchAndRewrite(%x: complex<i32>) -> complex<f32> {
  %0 = "complex.bitcast"(%x) : (complex<i32>) -> (i64)
  %1 = "complex.bitcast"(%0) : (i64) -> (complex<f32>)
  return %1 : complex<f32>
}
