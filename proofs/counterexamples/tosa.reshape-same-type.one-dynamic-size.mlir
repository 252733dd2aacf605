// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-same-type (tosa::ReshapeOp::fold)
// Without guard: one-dynamic-size
// Fault: miscompile: the target must have the source's shape
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: none
// %x = [[2, 2], [2, 2]]
// the source gives [[2, 2, 2, 2]]
// the target gives [[2, 2], [2, 2]]

// CHECK-LABEL: func.func @tosa_reshape_same_type
// CHECK-NOT: return %arg0 : tensor<?x?xi8>
// CHECK: {{^}}  }
func.func @tosa_reshape_same_type(%x: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %0 = "tosa.const_shape"() <{values = dense<[1, 4]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %1 = tosa.reshape %x, %0 : (tensor<?x?xi8>, !tosa.shape<2>) -> tensor<?x?xi8>
  return %1 : tensor<?x?xi8>
}
