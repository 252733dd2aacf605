// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.generic' op inferred input/output operand #1 has shape's dimension #0 to be 2, but found 1
// Title: Folding a cast of a result into a linalg op makes its shapes disagree
// Cause: The init is cast to the more static type of the cast, which is not compared with the sizes that the other operands give the loops. A cast that failed at run time then makes the op fail its verifier. If all maps are projected permutations, another pattern usually makes the init static first.
// Where: FoldTensorCastConsumerOp, lib/Dialect/Linalg/IR/LinalgOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: a loop of 2 iterations gets the init `tensor<1xi32>`
// Guard: Do not fold if a size of the cast contradicts the static size of a loop.
// Upstream: no report found

func.func @f(%rows: tensor<3x2xi32>, %init: tensor<?xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {
    indexing_maps = [affine_map<(i) -> (1, i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%rows : tensor<3x2xi32>) outs(%init : tensor<?xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<?xi32>
  %1 = tensor.cast %0 : tensor<?xi32> to tensor<1xi32>
  return %1 : tensor<1xi32>
}
