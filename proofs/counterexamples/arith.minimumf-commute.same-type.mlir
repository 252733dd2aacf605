// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.minimumf-commute (Commutative)
// Without guard: same-type
// Fault: invalid-ir: arith.minimumf needs one type for its lhs and result; got tensor<?xf32>, tensor<2xf32>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_minimumf_commute
// CHECK: return
func.func @arith_minimumf_commute(%x: tensor<?xf32>) -> tensor<2xf32> {
  %cst = arith.constant dense<0x00000002> : tensor<2xf32>
  %0 = "arith.minimumf"(%cst, %x) : (tensor<2xf32>, tensor<?xf32>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}
