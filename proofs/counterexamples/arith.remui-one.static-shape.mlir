// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.remui-one (RemUIOp::fold)
// Without guard: static-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @arith_remui_one
// CHECK: return
func.func @arith_remui_one(%x: tensor<?xi8>) -> tensor<?xi8> {
  %cst = arith.constant dense<1> : tensor<2xi8>
  %0 = "arith.remui"(%x, %cst) : (tensor<?xi8>, tensor<2xi8>) -> (tensor<?xi8>)
  return %0 : tensor<?xi8>
}
