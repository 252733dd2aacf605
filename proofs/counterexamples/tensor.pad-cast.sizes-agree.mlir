// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-cast (FoldSourceTensorCast)
// Without guard: sizes-agree
// Fault: crash: RankedTensorType::get needs sizes that are not negative; got [-1]
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @tensor_pad_cast
// CHECK: return
func.func @tensor_pad_cast(%x: tensor<2xi8>, %y: i8) -> tensor<2xi8> {
  %0 = tensor.cast %x : tensor<2xi8> to tensor<?xi8>
  %2 = tensor.pad %0 low[-3] high[0] {
  ^bb0(%i1: index):
    tensor.yield %y : i8
  } : tensor<?xi8> to tensor<2xi8>
  return %2 : tensor<2xi8>
}
