// RUN: mlir-opt %s --linalg-fuse-elementwise-ops
// Fault: miscompile: result 0 at [0] is 2 in the source, and 0 in the target
// Title: The init of a `linalg.generic` becomes `tensor.empty` though an empty reduction leaves it unwritten
// Cause: An init that the body does not read is taken to be overwritten. If a reduction has no iterations, the result is that init.
// Where: RemoveOutsDependency, lib/Dialect/Linalg/Transforms/ElementwiseOpFusion.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the source gives `%init`
// Wrong: the target gives the contents of a `tensor.empty`
// Guard: Replace an init only if its map is a permutation, or each loop that it omits is known to have an iteration.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/issues/73745

func.func @last_of_each_row(%rows: tensor<2x?xi32>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%rows : tensor<2x?xi32>) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
