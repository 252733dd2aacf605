func.func @f(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %0 = "acme.distance"(%y, %x) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  %1 = arith.addi %0, %0 : tensor<?xi32>
  return %1 : tensor<?xi32>
}
