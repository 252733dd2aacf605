// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: index.maxs-reassociate (MaxSOp::canonicalize)
// Without guard: folds
// Fault: crash: a pattern that fails must not have built ops
// Latent: a build without assertions may survive this
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @index_maxs_reassociate
// CHECK: return
func.func @index_maxs_reassociate(%x: index) -> index {
  %c2147483648 = arith.constant 2147483648 : index
  %0 = index.maxs %x, %c2147483648
  %c2 = arith.constant 2 : index
  %1 = index.maxs %0, %c2
  return %1 : index
}
