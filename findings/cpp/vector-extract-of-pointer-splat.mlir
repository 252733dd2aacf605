// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ExtractOpFromBroadcast::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: vector.broadcast needs a number or a vector
// Checked against the models of: 21
// Cause: A splat of pointers becomes a broadcast, which takes no pointer.
// Where: ExtractOpFromBroadcast::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Reproduced on: 21
// Guard: before line 2230: if (!getElementTypeOrSelf(source.getType()).isIntOrIndexOrFloat()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @ExtractOpFromBroadcast__matchAndRewrite
// CHECK: return
func.func @ExtractOpFromBroadcast__matchAndRewrite(%x: !llvm.ptr<8>) -> vector<1x!llvm.ptr<8>> {
  %0 = "vector.splat"(%x) : (!llvm.ptr<8>) -> (vector<!llvm.ptr<8>>)
  %1 = "vector.extract"(%0) <{static_position = array<i64>}> : (vector<!llvm.ptr<8>>) -> (vector<1x!llvm.ptr<8>>)
  return %1 : vector<1x!llvm.ptr<8>>
}
