// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: MaskOp::fold
// Without guard: none
// Fault: crash: following a pointer needs a handle that is not null
// Checked against the models of: 21
// Title: An empty `vector.mask` with all lanes set crashes its fold
// Cause: With all lanes set, the fold moves the masked op out of its mask, and follows a null pointer if there is none.
// Where: MaskOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a mask around no op
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it crashes: following a pointer needs a handle that is not null
// Guard: before line 7071: if (!getMaskableOp()) return failure();
// Upstream: https://github.com/llvm/llvm-project/pull/183781

// CHECK-LABEL: func.func @MaskOp__fold
// CHECK: return
func.func @MaskOp__fold(%x: i8, %y: i8, %z: i8) -> (i8, i8) {
  %0 = "vector.constant_mask"() <{mask_dim_sizes = array<i64: 2>}> : () -> (vector<2xi1>)
  %1, %2 = vector.mask %0, %x {
    vector.yield %y, %z : i8, i8
  } : vector<2xi1> -> (i8, i8)
  return %1, %2 : i8, i8
}
