// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.mulf-zero (MulFOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xf32, "encoding1"> for tensor<2xf32>
// Needs: encoding
// Releases with the rule: 22, main
// Releases with the fault: 22, main

// CHECK-LABEL: func.func @arith_mulf_zero
// CHECK: return
func.func @arith_mulf_zero(%x: tensor<2xf32>) -> tensor<2xf32> {
  %cst = arith.constant dense<0.0> : tensor<2xf32, "encoding1">
  %0 = "arith.mulf"(%x, %cst) <{fastmath = #arith.fastmath<nnan,nsz>}> : (tensor<2xf32>, tensor<2xf32, "encoding1">) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}
