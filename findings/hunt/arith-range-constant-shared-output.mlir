// RUN: mlir-opt %s --int-range-optimizations
// Fault: invalid-ir: the pass builds invalid IR: 'tensor.parallel_insert_slice' op may only insert into an output block argument
// Title: `--int-range-optimizations` replaces a shared output of `scf.forall` with a constant
// Cause: A shared output that starts as a splat is given that one value as its range. All its uses are then replaced with a constant, and so is the destination of `tensor.parallel_insert_slice`, which must be the block argument.
// Where: maybeReplaceWithConstant, lib/Dialect/Arith/Transforms/IntRangeOptimizations.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: the `tensor.parallel_insert_slice` inserts into a constant
// Guard: Give a shared output the full range, or do not replace it.
// Upstream: no report found

func.func @f(%x: tensor<1xi32>) -> tensor<2xi32> {
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %r = scf.forall (%i) in (2) shared_outs(%out = %zeros) -> (tensor<2xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %out[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r : tensor<2xi32>
}
