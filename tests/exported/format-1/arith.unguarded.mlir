// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Rule: arith.unguarded
// Without guard: none
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_unguarded
// CHECK: return
func.func @arith_unguarded(%x: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.xori %x, %x : tensor<?xi8>
  return %0 : tensor<?xi8>
}
