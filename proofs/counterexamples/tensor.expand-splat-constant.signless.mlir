// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-splat-constant (FoldReshapeWithConstant)
// Without guard: signless
// Fault: invalid-ir: arith.constant needs a signless integer type; got tensor<2x1xsi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tensor_expand_splat_constant
// CHECK: return
func.func @tensor_expand_splat_constant() -> tensor<2x1xsi8> {
  %cst = "emitc.constant"() <{value = dense<2> : tensor<2xsi8>}> : () -> tensor<2xsi8>
  %0 = tensor.expand_shape %cst [[0, 1]] output_shape [2, 1] : tensor<2xsi8> into tensor<2x1xsi8>
  return %0 : tensor<2x1xsi8>
}
