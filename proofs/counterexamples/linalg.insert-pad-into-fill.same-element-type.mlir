// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.insert-pad-into-fill (FoldInsertPadIntoFill)
// Without guard: same-element-type
// Fault: invalid-ir: tensor.insert_slice needs one element type; got tensor<3xi8>, tensor<1xi32>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @linalg_insert_pad_into_fill
// CHECK: return
func.func @linalg_insert_pad_into_fill(%x: tensor<1xi32>, %y: i8, %z: tensor<3xi8>) -> tensor<3xi8> {
  %1 = tensor.pad %x low[0] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<1xi32> to tensor<2xi8>
  %2 = linalg.fill ins(%y : i8) outs(%z : tensor<3xi8>) -> tensor<3xi8>
  %3 = tensor.insert_slice %1 into %2[0] [2] [1] : tensor<2xi8> into tensor<3xi8>
  return %3 : tensor<3xi8>
}
