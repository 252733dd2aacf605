// RUN: mlir-opt %s --expand-strided-metadata
// Fault: miscompile: result 0 is 5 in the source, and 3 in the target
// Title: `--expand-strided-metadata` gives a collapsed axis the stride of an axis of size 1
// Cause: A collapsed axis takes the stride of a dynamic inner axis, which is wrong if that has size 1 at run time.
// Where: getCollapsedStride, lib/Dialect/MemRef/Transforms/ExpandStridedMetadata.cpp
// Likelihood: rare
// Needs: a dynamic size of 1 with a gap after it
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [[2], [5]]
// Right: the source gives 5
// Wrong: the target gives 3
// Runner: on [[2], [5]] with 3 in the gap, the target prints 3 for 5. So does the source, which this pass lowers too.
// Guard: Take the stride of the innermost axis whose size at run time is not 1.
// Upstream: https://github.com/llvm/llvm-project/issues/61158

func.func @f(%m: memref<2x?xi32, strided<[2, 1]>>) -> i32 {
  %c1 = arith.constant 1 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x?xi32, strided<[2, 1]>> into memref<?xi32, strided<[?]>>
  %r = memref.load %flat[%c1] : memref<?xi32, strided<[?]>>
  return %r : i32
}
