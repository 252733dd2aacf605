// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.minnumf-commute (Commutative)
// Without guard: same-type
// Fault: invalid-ir: arith.minnumf needs one type for its lhs and result; got tensor<?xf32>, tensor<2xf32>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_minnumf_commute
// CHECK: return
func.func @arith_minnumf_commute(%x: tensor<?xf32>) -> tensor<2xf32> {
  %cst = arith.constant dense<0x00000002> : tensor<2xf32>
  %0 = "arith.minnumf"(%cst, %x) : (tensor<2xf32>, tensor<?xf32>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}
