// RUN: mlir-opt %s --affine-loop-fusion=mode=producer
// Fault: miscompile: the buffer of argument 1 at [0] is 3 in the source, and 4 in the target
// Title: Affine loop fusion applies an in-place update twice
// Cause: A producer that updates a buffer in place is copied into its consumer and also kept, so the consumer sees the update applied twice.
// Where: GreedyFusion::performFusionsIntoDest, lib/Dialect/Affine/Transforms/LoopFusion.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %a = [2, 3, 4, 5], %b = [3, 4]
// Right: the source leaves [3, 4] in the buffer of argument 1, then returns
// Wrong: the target leaves [4, 5] in the buffer of argument 1, then returns
// Runner: on a = [2, 3, 4, 5], the source prints 3 for b[0] and the target 4.
// Guard: Do not fuse a producer that reads what it writes, unless the original loop is then removed.
// Upstream: https://github.com/llvm/llvm-project/issues/210490

func.func @f(%a: memref<4xi32>, %b: memref<2xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 4 {
    %old = affine.load %a[%i] : memref<4xi32>
    %new = arith.addi %old, %one : i32
    affine.store %new, %a[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 2 {
    %v = affine.load %a[%i] : memref<4xi32>
    affine.store %v, %b[%i] : memref<2xi32>
  }
  return
}
