// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.broadcast-fold-cast (FoldTensorCastProducerOp)
// Without guard: sizes-agree
// Fault: invalid-ir: linalg.broadcast needs an init with the sizes of its input; got tensor<?xi8> into tensor<2x2xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_broadcast_fold_cast
// CHECK: return
func.func @tensor_broadcast_fold_cast(%x: tensor<?xi8>, %y: tensor<2x2xi8>) -> tensor<?x2xi8> {
  %0 = tensor.cast %y : tensor<2x2xi8> to tensor<?x2xi8>
  %1 = linalg.broadcast ins(%x : tensor<?xi8>) outs(%0 : tensor<?x2xi8>) dimensions = [1]
  return %1 : tensor<?x2xi8>
}
