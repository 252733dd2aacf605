// RUN: mlir-opt %s --fold-memref-alias-ops
// Fault: With dynamic strides, a subview of sizes 1x2x1 with a result of 1x2 is taken to drop the wrong axis, so a load reads another element.
// Where: computeMemRefRankReductionMask, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Runner: on 2x2x2 elements that count from 2, the target prints 3 for 4. The lowering of the source builds invalid IR.
// Upstream: https://github.com/llvm/llvm-project/pull/184334

func.func @f(%m: memref<?x?x?xi32, strided<[?, ?, ?]>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %view = memref.subview %m[0, 0, 0] [1, 2, 1] [1, 1, 1]
    : memref<?x?x?xi32, strided<[?, ?, ?]>> to memref<1x2xi32, strided<[?, ?]>>
  %r = memref.load %view[%c0, %c1] : memref<1x2xi32, strided<[?, ?]>>
  return %r : i32
}
