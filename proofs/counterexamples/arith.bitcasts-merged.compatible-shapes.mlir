// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.bitcasts-merged (BitcastOfBitcast)
// Without guard: compatible-shapes
// Fault: invalid-ir: arith.bitcast needs compatible shapes; got memref<2xi8> and memref<3xi8>
// Needs: mixed-shapes, undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @arith_bitcasts_merged
// CHECK: return
func.func @arith_bitcasts_merged(%x: memref<3xi8>) -> memref<2xi8> {
  %0 = arith.bitcast %x : memref<3xi8> to memref<?xi8>
  %1 = arith.bitcast %0 : memref<?xi8> to memref<2xi8>
  return %1 : memref<2xi8>
}
