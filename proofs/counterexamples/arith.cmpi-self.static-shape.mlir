// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.cmpi-self (CmpIOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got tensor<?xi1>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/178428

// CHECK-LABEL: func.func @arith_cmpi_self
// CHECK: return
func.func @arith_cmpi_self(%x: tensor<?xi8>) -> tensor<?xi1> {
  %0 = arith.cmpi eq, %x, %x : tensor<?xi8>
  return %0 : tensor<?xi1>
}
