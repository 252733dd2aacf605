// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.maxui-ones (MaxUIOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<?xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_maxui_ones
// CHECK: return
func.func @arith_maxui_ones(%x: tensor<?xi8>) -> tensor<?xi8> {
  %cst = arith.constant dense<-1> : tensor<2xi8>
  %0 = "arith.maxui"(%x, %cst) : (tensor<?xi8>, tensor<2xi8>) -> (tensor<?xi8>)
  return %0 : tensor<?xi8>
}
