// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.subui-extended-self (SubUIExtendedOp::fold)
// Without guard: same-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi1>
// Needs: mixed-shapes
// Releases with the rule: main
// Releases with the fault: main

// CHECK-LABEL: func.func @arith_subui_extended_self
// CHECK: return
func.func @arith_subui_extended_self(%x: tensor<2xi8>) -> (tensor<2xi8>, tensor<?xi1>) {
  %0, %1 = arith.subui_extended %x, %x : tensor<2xi8>, tensor<?xi1>
  return %0, %1 : tensor<2xi8>, tensor<?xi1>
}
