// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: index.minu-reassociate (MinUOp::canonicalize)
// Without guard: folds
// Fault: crash: a pattern that fails must not have built ops
// Latent: a build without assertions may survive this
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @index_minu_reassociate
// CHECK: return
func.func @index_minu_reassociate(%x: index) -> index {
  %c2 = arith.constant 2 : index
  %0 = index.minu %x, %c2
  %c-4294967295 = arith.constant -4294967295 : index
  %1 = index.minu %0, %c-4294967295
  return %1 : index
}
