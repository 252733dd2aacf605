// RUN: mlir-opt %s --allow-unregistered-dialect --canonicalize
func.func @f(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.andi %y, %y : tensor<?xi32>
  %1 = "acme.distance"(%x, %0) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  %2 = "acme.scale"(%1) {factor = 2 : i32} : (tensor<?xi32>) -> tensor<?xi32>
  return %2 : tensor<?xi32>
}
