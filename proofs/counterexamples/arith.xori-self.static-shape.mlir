// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.xori-self (XOrIOp::fold)
// Without guard: static-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/212072

// CHECK-LABEL: func.func @arith_xori_self
// CHECK: return
func.func @arith_xori_self(%x: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.xori %x, %x : tensor<?xi8>
  return %0 : tensor<?xi8>
}
