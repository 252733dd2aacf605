// RUN: mlir-opt %s --expand-strided-metadata
// Fault: A collapsed axis takes the stride of a dynamic inner axis, which is wrong if that has size 1 at run time.
// Where: getCollapsedStride, lib/Dialect/MemRef/Transforms/ExpandStridedMetadata.cpp
// Runner: on [[2], [5]] with 3 in the gap, the target prints 3 for 5. So does the source, which this pass lowers too.
// Upstream: https://github.com/llvm/llvm-project/issues/61158

func.func @f(%m: memref<2x?xi32, strided<[2, 1]>>) -> i32 {
  %c1 = arith.constant 1 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x?xi32, strided<[2, 1]>> into memref<?xi32, strided<[?]>>
  %r = memref.load %flat[%c1] : memref<?xi32, strided<[?]>>
  return %r : i32
}
