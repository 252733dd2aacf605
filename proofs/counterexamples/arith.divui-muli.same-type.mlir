// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.divui-muli (DivUIOp::fold (foldDivMul))
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<?xi8> for tensor<2xi8>
// Needs: mixed-shapes
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22, main

// CHECK-LABEL: func.func @arith_divui_muli
// CHECK: return
func.func @arith_divui_muli(%x: tensor<2xi8>, %y: tensor<?xi8>) -> tensor<2xi8> {
  %0 = "arith.muli"(%x, %y) <{overflowFlags = #arith.overflow<nuw>}> : (tensor<2xi8>, tensor<?xi8>) -> (tensor<2xi8>)
  %1 = arith.divui %0, %x : tensor<2xi8>
  return %1 : tensor<2xi8>
}
