// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.expand-rank (expandRank)
// Without guard: unit-leading-sizes
// Fault: invalid-ir: tosa.add needs a result of the broadcast shape; got tensor<2x2xi8>
// Needs: undefined-source
// Releases with the rule: 19
// Releases with the fault: 19

// CHECK-LABEL: func.func @tosa_expand_rank
// CHECK: return
func.func @tosa_expand_rank(%x: tensor<2xi8>, %y: tensor<2xi8>) -> tensor<2x2xi8> {
  %0 = tosa.add %x, %y : (tensor<2xi8>, tensor<2xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}
