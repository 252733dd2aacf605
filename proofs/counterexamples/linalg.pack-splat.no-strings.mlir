// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-splat (PackOp::fold)
// Without guard: no-strings
// Fault: crash: resizeSplat needs numbers, not strings; got tensor<2x!llvm.ptr<8>>
// Needs: encoding
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pack_splat
// CHECK: return
func.func @linalg_pack_splat(%x: tensor<2x!llvm.ptr<8>, "encoding1">, %y: !llvm.ptr<8>) -> tensor<2x!llvm.ptr<8>, "encoding1"> {
  %cst = arith.constant dense<"v2"> : tensor<2x!llvm.ptr<8>>
  %0 = linalg.pack %cst padding_value(%y : !llvm.ptr<8>) inner_dims_pos = [] inner_tiles = [] into %x : tensor<2x!llvm.ptr<8>> -> tensor<2x!llvm.ptr<8>, "encoding1">
  return %0 : tensor<2x!llvm.ptr<8>, "encoding1">
}
