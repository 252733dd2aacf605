// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.addi-negated-lhs (AddIMulNegativeOneLhs)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<?xi8> for tensor<2xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_addi_negated_lhs
// CHECK: return
func.func @arith_addi_negated_lhs(%x: tensor<2xi8>, %y: tensor<?xi8>) -> tensor<2xi8> {
  %cst = arith.constant dense<-1> : tensor<2xi8>
  %0 = arith.muli %x, %cst : tensor<2xi8>
  %1 = "arith.addi"(%0, %y) : (tensor<2xi8>, tensor<?xi8>) -> (tensor<2xi8>)
  return %1 : tensor<2xi8>
}
