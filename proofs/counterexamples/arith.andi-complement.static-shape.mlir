// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.andi-complement (AndIOp::fold)
// Without guard: static-shape
// Fault: crash: getZeroAttr needs a static shape; got tensor<?xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_andi_complement
// CHECK: return
func.func @arith_andi_complement(%x: tensor<?xi8>) -> tensor<?xi8> {
  %cst = arith.constant dense<-1> : tensor<2xi8>
  %0 = "arith.xori"(%x, %cst) : (tensor<?xi8>, tensor<2xi8>) -> (tensor<?xi8>)
  %1 = arith.andi %0, %x : tensor<?xi8>
  return %1 : tensor<?xi8>
}
