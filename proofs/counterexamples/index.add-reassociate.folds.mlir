// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: index.add-reassociate (AddOp::canonicalize)
// Without guard: folds
// Fault: crash: a pattern that fails must not have built ops
// Latent: a build without assertions may survive this
// Needs: poison
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @index_add_reassociate
// CHECK: return
func.func @index_add_reassociate(%x: index) -> index {
  %poison = ub.poison : index
  %0 = index.add %x, %poison
  %c2 = arith.constant 2 : index
  %1 = index.add %0, %c2
  return %1 : index
}
