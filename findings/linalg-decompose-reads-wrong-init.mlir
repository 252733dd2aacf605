// RUN: mlir-opt %s --test-linalg-decompose-ops
// Fault: miscompile: result 0 at [0] is 7 in the source, and 8 in the target
// Title: Decomposing a `linalg.generic` makes it read another value for its init
// Cause: When a generic is split after its first op, the remaining ops read the wrong block argument in place of an init.
// Where: DecomposeLinalgOp, lib/Dialect/Linalg/Transforms/DecomposeLinalgOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %a = [2], %init = [3]
// Right: the source gives [7]
// Wrong: the target gives [8]
// Runner: on a = [2] and init = [3], the source prints 7 and the target 8.
// Guard: Map each init's block argument to the argument of the same init in the remaining op.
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
