// RUN: mlir-opt %s --fold-memref-alias-ops | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: expected result type to be 'memref<3xf32, strided<[1], offset: 1>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<3xf32, strided<[1], offset: ?>>'
// Title: Merging two subviews makes a constant offset or stride static, and keeps the dynamic type
// Cause: The merged subview has a static offset or stride where the second one had a constant operand. It is given the second one's result type, whose layout is dynamic there.
// Where: SubViewOfSubViewFolder, lib/Dialect/MemRef/Transforms/FoldMemRefAliasOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the subview has the static offset 1, and its type a dynamic one
// Guard: Infer the type of the merged subview, and cast it to the old one.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/192437

func.func @f(%m: memref<8xf32>, %i: index) -> (memref<3xf32, strided<[1], offset: ?>>, index) {
  %c1 = arith.constant 1 : index
  %0 = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %1 = memref.subview %0[%c1] [3] [1] : memref<4xf32, strided<[1]>> to memref<3xf32, strided<[1], offset: ?>>
  // On main the pass builds ops of this dialect, and does not load it.
  %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
  return %1, %next : memref<3xf32, strided<[1], offset: ?>>, index
}
