// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.addui-extended-zero (AddUIExtendedOp::fold)
// Without guard: static-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi1>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_addui_extended_zero
// CHECK: return
func.func @arith_addui_extended_zero(%x: tensor<2xi8>) -> (tensor<2xi8>, tensor<?xi1>) {
  %cst = arith.constant dense<0> : tensor<2xi8>
  %0, %1 = arith.addui_extended %x, %cst : tensor<2xi8>, tensor<?xi1>
  return %0, %1 : tensor<2xi8>, tensor<?xi1>
}
