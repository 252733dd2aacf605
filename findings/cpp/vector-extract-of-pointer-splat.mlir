// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ExtractOpFromBroadcast::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: vector.broadcast needs a number or a vector
// Checked against the models of: 21
// Title: An extract from a splat of pointers becomes an invalid broadcast
// Cause: A splat of pointers becomes a broadcast, which takes no pointer.
// Where: ExtractOpFromBroadcast::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a vector of pointers
// Compilers: 19 rejects the input; 21 shows it; 22 no longer admits it; main no longer admits it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: vector.broadcast needs a number or a vector
// Guard: before line 2230: if (!getElementTypeOrSelf(source.getType()).isIntOrIndexOrFloat()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @ExtractOpFromBroadcast__matchAndRewrite
// CHECK: return
func.func @ExtractOpFromBroadcast__matchAndRewrite(%x: !llvm.ptr<8>) -> vector<1x!llvm.ptr<8>> {
  %0 = "vector.splat"(%x) : (!llvm.ptr<8>) -> (vector<!llvm.ptr<8>>)
  %1 = "vector.extract"(%0) <{static_position = array<i64>}> : (vector<!llvm.ptr<8>>) -> (vector<1x!llvm.ptr<8>>)
  return %1 : vector<1x!llvm.ptr<8>>
}
