// RUN: mlir-opt %s --linalg-specialize-generic-ops
// Fault: miscompile: result 0 at [0, 0] is 22 in the source, and 25 in the target
// Title: Specializing a generic matmul loses the transposition of an operand
// Cause: A generic matmul with a transposed operand becomes a linalg.matmul with the default maps, which loses the transposition.
// Where: specializeLinalgContractions, lib/Dialect/Linalg/Transforms/Specialize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main does not show it
// Input: %a = [[2, 3], [4, 5]], %b = [[3, 4], [5, 6]], %c = [[4, 5], [6, 7]]
// Right: the source gives [[22, 33], [38, 57]]
// Wrong: the target gives [[25, 31], [43, 53]]
// Runner: on a = [[2, 3], [4, 5]], b = [[3, 4], [5, 6]] and c[0, 0] = 4, the source prints 22 at [0, 0] and the target 25.
// Guard: Give the named op the indexing maps of the generic.
// Upstream: https://github.com/llvm/llvm-project/pull/181387

func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%a, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%c : tensor<2x2xi32>) {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
