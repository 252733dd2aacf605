// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-from-elements (ExtractOp::fold)
// Without guard: no-overflow
// Fault: crash: int64 * must not overflow; got -9223372039002259456
// Latent: a build without assertions may survive this
// Needs: empty, huge, undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_extract_from_elements
// CHECK: return
func.func @tensor_extract_from_elements() -> i8 {
  %0 = tensor.from_elements  : tensor<0x4294967297x2147483648xi8>
  %c2 = arith.constant 2 : index
  %c2_0 = arith.constant 2 : index
  %c2_1 = arith.constant 2 : index
  %1 = tensor.extract %0[%c2, %c2_0, %c2_1] : tensor<0x4294967297x2147483648xi8>
  return %1 : i8
}
