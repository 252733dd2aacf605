// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.subui-extended-self (SubUIExtendedOp::fold)
// Without guard: static-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi8>
// Releases with the rule: main
// Releases with the fault: none
// Upstream: https://github.com/llvm/llvm-project/pull/212072

// CHECK-LABEL: func.func @arith_subui_extended_self
// CHECK: return
func.func @arith_subui_extended_self(%x: tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi1>) {
  %0, %1 = arith.subui_extended %x, %x : tensor<?xi8>, tensor<?xi1>
  return %0, %1 : tensor<?xi8>, tensor<?xi1>
}
