// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.bitcast-dense (BitcastOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got memref<2xi8, 1> for memref<2xi8>
// Latent: a build without assertions may survive this
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_bitcast_dense
// CHECK: return
func.func @arith_bitcast_dense() -> memref<2xi8> {
  %cst = arith.constant dense<2> : memref<2xi8, 1>
  %0 = arith.bitcast %cst : memref<2xi8, 1> to memref<2xi8>
  return %0 : memref<2xi8>
}
