// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-slice-splat (ExtractSliceOp::fold)
// Without guard: no-strings
// Fault: crash: resizeSplat needs numbers, not strings; got tensor<3x!llvm.ptr<8>>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_extract_slice_splat
// CHECK: return
func.func @tensor_extract_slice_splat() -> tensor<2x!llvm.ptr<8>> {
  %cst = arith.constant dense<"v2"> : tensor<3x!llvm.ptr<8>>
  %0 = tensor.extract_slice %cst[0] [2] [1] : tensor<3x!llvm.ptr<8>> to tensor<2x!llvm.ptr<8>>
  return %0 : tensor<2x!llvm.ptr<8>>
}
