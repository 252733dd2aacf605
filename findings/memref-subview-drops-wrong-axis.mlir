// RUN: mlir-opt %s --fold-memref-alias-ops
// Fault: miscompile: result 0 is 4 in the source, and 3 in the target
// Title: A rank-reducing `memref.subview` with dynamic strides drops the wrong axis
// Cause: With dynamic strides, a subview of sizes 1x2x1 with a result of 1x2 is taken to drop the wrong axis, so a load reads another element.
// Where: computeMemRefRankReductionMask, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %m = [[[2, 3], [4, 5]], [[6, 7], [8, 9]]]
// Right: the source gives 4
// Wrong: the target gives 3
// Runner: on 2x2x2 elements that count from 2, the target prints 3 for 4. The lowering of the source builds invalid IR.
// Guard: Match the result's sizes to the subview's in order, where strides cannot tell the axes apart.
// Upstream: https://github.com/llvm/llvm-project/pull/184334

func.func @f(%m: memref<?x?x?xi32, strided<[?, ?, ?]>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %view = memref.subview %m[0, 0, 0] [1, 2, 1] [1, 1, 1]
    : memref<?x?x?xi32, strided<[?, ?, ?]>> to memref<1x2xi32, strided<[?, ?]>>
  %r = memref.load %view[%c0, %c1] : memref<1x2xi32, strided<[?, ?]>>
  return %r : i32
}

func.func @loads_affine(%i: index) -> index {
  // On main the pass builds ops of this dialect, and does not load it.
  %r = affine.apply affine_map<(i) -> (i + 1)>(%i)
  return %r : index
}
