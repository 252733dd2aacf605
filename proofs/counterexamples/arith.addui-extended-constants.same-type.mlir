// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.addui-extended-constants (AddUIExtendedOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi1> for tensor<?xi1>
// Latent: a build without assertions may survive this
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_addui_extended_constants
// CHECK: return
func.func @arith_addui_extended_constants() -> (tensor<2xi8>, tensor<?xi1>) {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %cst_0 = arith.constant dense<2> : tensor<2xi8>
  %0, %1 = arith.addui_extended %cst, %cst_0 : tensor<2xi8>, tensor<?xi1>
  return %0, %1 : tensor<2xi8>, tensor<?xi1>
}
