// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: index.maxu-reassociate (MaxUOp::canonicalize)
// Without guard: folds
// Fault: crash: a pattern that fails must not have built ops
// Latent: a build without assertions may survive this
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @index_maxu_reassociate
// CHECK: return
func.func @index_maxu_reassociate(%x: index) -> index {
  %c-4294967295 = arith.constant -4294967295 : index
  %0 = index.maxu %x, %c-4294967295
  %c2 = arith.constant 2 : index
  %1 = index.maxu %0, %c2
  return %1 : index
}
