// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: InsertToBroadcast::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 2 for 3
// Checked against the models of: 21
// Title: `vector.insert` into a scalable axis `[1]` becomes a broadcast
// Cause: Equal base sizes are taken for equal numbers of lanes, so an insert into `[1]x2` becomes a broadcast to every row.
// Where: InsertToBroadcast::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a scalable axis `[1]`
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Input: %x = [2, 2], %y = [[2, 2], [3, 2]]
// Right: the source gives [[2, 2], [3, 2]]
// Wrong: the target gives [[2, 2], [2, 2]]; they first differ at [1, 0]: the source has 3 from %y[1, 0], and the target 2 from %x[0]
// Guard: before line 3310: if (insertOp.getDestVectorType().isScalable()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @InsertToBroadcast__matchAndRewrite
// CHECK: vector.insert
// CHECK: {{^}}  }
func.func @InsertToBroadcast__matchAndRewrite(%x: vector<2xi8>, %y: vector<[1]x2xi8>) -> vector<[1]x2xi8> {
  %0 = "vector.insert"(%x, %y) <{static_position = array<i64: 0>}> : (vector<2xi8>, vector<[1]x2xi8>) -> (vector<[1]x2xi8>)
  return %0 : vector<[1]x2xi8>
}
