// RUN: mlir-opt %s --linalg-fold-unit-extent-dims
// Fault: miscompile: the target is undefined: the operands differ in size along a loop, in linalg.generic
// Title: Dropping a unit loop makes a longer dynamic input disagree with its loop
// Cause: Dropping a unit loop k turns the index i + k into i, so an input that was allowed to be longer than the loop must now have exactly its size.
// Where: dropUnitDims, lib/Dialect/Linalg/Transforms/DropUnitDims.cpp
// Likelihood: rare
// Needs: an input that is longer than what is read
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %a = [2, 10, 3], %window = [2], %init = [8, 2]
// Right: the source gives [2, 10]
// Wrong: the target is undefined: the operands differ in size along a loop, in linalg.generic
// Guard: Slice such an input to the size of the loop, or keep the unit loop.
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
