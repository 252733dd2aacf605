// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.subi-subi-lhs (SubISubILHSRHSLHS)
// Without guard: static-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/212072

// CHECK-LABEL: func.func @arith_subi_subi_lhs
// CHECK: return
func.func @arith_subi_subi_lhs(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.subi %x, %y : tensor<?xi8>
  %1 = arith.subi %0, %x : tensor<?xi8>
  return %1 : tensor<?xi8>
}
