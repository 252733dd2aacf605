// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-constant (ExtractOp::fold)
// Without guard: no-resource
// Fault: crash: getValues needs elements that it can iterate
// Needs: resource
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19
// Upstream: https://github.com/llvm/llvm-project/pull/115001

// CHECK-LABEL: func.func @tensor_extract_constant
// CHECK: return
func.func @tensor_extract_constant() -> i8 {
  %cst = arith.constant dense_resource<blob0> : tensor<i8>
  %0 = tensor.extract %cst[] : tensor<i8>
  return %0 : i8
}

{-# dialect_resources: { builtin: { blob0: "0x0800000002" } } #-}
