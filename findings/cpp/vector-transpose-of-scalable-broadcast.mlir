// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: FoldTransposeBroadcast::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 3 for 2
// Checked against the models of: 21
// Title: A `vector.transpose` of a broadcast is dropped over a scalable axis `[1]`
// Cause: A scalable axis `[1]` is taken for a unit axis, so a transpose that moves it is dropped.
// Where: FoldTransposeBroadcast::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a scalable axis `[1]`
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Input: %x = [2, 3]
// Right: the source gives [[2, 2], [3, 3]]
// Wrong: the target gives [[2, 3], [2, 3]]; they first differ at [0, 1]: the source has 2 from %x[0], and the target 3 from %x[1]
// Guard: before line 6567: if (inputType.isScalable()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @FoldTransposeBroadcast__matchAndRewrite
// CHECK: vector.broadcast
// CHECK: vector.transpose
// CHECK: {{^}}  }
func.func @FoldTransposeBroadcast__matchAndRewrite(%x: vector<[1]xi8>) -> vector<[1]x[1]xi8> {
  %0 = "vector.broadcast"(%x) : (vector<[1]xi8>) -> (vector<[1]x[1]xi8>)
  %1 = "vector.transpose"(%0) <{permutation = array<i64: 1, 0>}> : (vector<[1]x[1]xi8>) -> (vector<[1]x[1]xi8>)
  return %1 : vector<[1]x[1]xi8>
}
