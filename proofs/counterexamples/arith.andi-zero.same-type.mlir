// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.andi-zero (AndIOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<?xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_andi_zero
// CHECK: return
func.func @arith_andi_zero(%x: tensor<?xi8>) -> tensor<?xi8> {
  %cst = arith.constant dense<0> : tensor<2xi8>
  %0 = "arith.andi"(%x, %cst) : (tensor<?xi8>, tensor<2xi8>) -> (tensor<?xi8>)
  return %0 : tensor<?xi8>
}
