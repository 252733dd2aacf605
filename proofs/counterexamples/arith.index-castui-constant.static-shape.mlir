// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.index-castui-constant (IndexCastUIOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got memref<?xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_index_castui_constant
// CHECK: return
func.func @arith_index_castui_constant() -> memref<?xi8> {
  %cst = arith.constant dense<[3, 2]> : memref<2xindex>
  %0 = arith.index_castui %cst : memref<2xindex> to memref<?xi8>
  return %0 : memref<?xi8>
}
