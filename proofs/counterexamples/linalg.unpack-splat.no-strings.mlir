// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.unpack-splat (UnPackOp::fold)
// Without guard: no-strings
// Fault: crash: resizeSplat needs numbers, not strings; got tensor<2x!llvm.ptr<8>>
// Needs: encoding
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_unpack_splat
// CHECK: return
func.func @linalg_unpack_splat(%x: tensor<2x!llvm.ptr<8>, "encoding1">) -> tensor<2x!llvm.ptr<8>, "encoding1"> {
  %cst = arith.constant dense<"v2"> : tensor<2x!llvm.ptr<8>>
  %0 = linalg.unpack %cst inner_dims_pos = [] inner_tiles = [] into %x : tensor<2x!llvm.ptr<8>> -> tensor<2x!llvm.ptr<8>, "encoding1">
  return %0 : tensor<2x!llvm.ptr<8>, "encoding1">
}
