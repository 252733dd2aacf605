// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.copy-fold-cast (FoldTensorCastProducerOp)
// Without guard: sizes-agree
// Fault: invalid-ir: linalg.copy needs operands of one shape; got tensor<2xi8> into tensor<3xi8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_copy_fold_cast
// CHECK: return
func.func @tensor_copy_fold_cast(%x: tensor<2xi8>, %y: tensor<3xi8>) -> tensor<?xi8> {
  %0 = tensor.cast %y : tensor<3xi8> to tensor<?xi8>
  %1 = linalg.copy ins(%x : tensor<2xi8>) outs(%0 : tensor<?xi8>) -> tensor<?xi8>
  return %1 : tensor<?xi8>
}
