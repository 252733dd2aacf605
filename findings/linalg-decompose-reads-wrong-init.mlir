// RUN: mlir-opt %s --test-linalg-decompose-ops
// Fault: When a generic is split after its first op, the remaining ops read the wrong block argument in place of an init.
// Where: DecomposeLinalgOp, lib/Dialect/Linalg/Transforms/DecomposeLinalgOps.cpp
// Runner: on a = [2] and init = [3], the source prints 7 and the target 8.
// Upstream: no report found

#id = affine_map<(i) -> (i)>
func.func @f(%a: tensor<1xi32>, %init: tensor<1xi32>) -> tensor<1xi32> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%a : tensor<1xi32>) outs(%init : tensor<1xi32>) {
  ^bb0(%x: i32, %old: i32):
    %square = arith.muli %x, %x : i32
    %new = arith.addi %square, %old : i32
    linalg.yield %new : i32
  } -> tensor<1xi32>
  return %r : tensor<1xi32>
}
