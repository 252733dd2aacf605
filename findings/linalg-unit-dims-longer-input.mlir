// RUN: mlir-opt %s --linalg-fold-unit-extent-dims
// Fault: Dropping a unit loop k turns the index i + k into i, so an input that was allowed to be longer than the loop must now have exactly its size.
// Where: dropUnitDims, lib/Dialect/Linalg/Transforms/DropUnitDims.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%a: tensor<?xi32>, %window: tensor<1xi32>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%a, %window : tensor<?xi32>, tensor<1xi32>) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %unused: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}
