// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.transpose-splat-before-21 (tosa::TransposeOp::fold)
// Without guard: permuted-sizes
// Fault: crash: DenseElementsAttr::reshape needs as many elements; got tensor<2xi8> and tensor<3xi8>
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 19, 20
// Releases with the fault: 19

// CHECK-LABEL: func.func @tosa_transpose_splat_before_21
// CHECK: return
func.func @tosa_transpose_splat_before_21() -> tensor<3xi8> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = arith.constant dense<0> : tensor<1xi32>
  %1 = tosa.transpose %cst, %0 : (tensor<2xi8>, tensor<1xi32>) -> tensor<3xi8>
  return %1 : tensor<3xi8>
}
