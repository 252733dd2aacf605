// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.xori-commute (Commutative)
// Without guard: same-type
// Fault: invalid-ir: arith.xori needs one type for its lhs and result; got tensor<?xi8>, tensor<2xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_xori_commute
// CHECK: return
func.func @arith_xori_commute(%x: tensor<?xi8>) -> tensor<2xi8> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = "arith.xori"(%cst, %x) : (tensor<2xi8>, tensor<?xi8>) -> (tensor<2xi8>)
  return %0 : tensor<2xi8>
}
