// RUN: mlir-opt %s --affine-scalrep
// Fault: miscompile: the buffer of argument 0 at [1] is 4 in the source, and 3 in the target
// Title: Scalar replacement drops a vector store that a later store covers only in part
// Cause: Two stores with the same indices are taken to write the same elements, whatever their widths.
// Where: findUnusedStore, lib/Dialect/Affine/Utils/Utils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %m = [2, 3], %wide = [3, 4], %x = 4
// Right: the source leaves [4, 4] in the buffer of argument 0, then returns
// Wrong: the target leaves [4, 3] in the buffer of argument 0, then returns
// Runner: the source prints 4 for m[1] and the target 3.
// Guard: Drop the first store only if both store values of one type.
// Upstream: https://github.com/llvm/llvm-project/issues/113687, https://github.com/llvm/llvm-project/pull/189248

func.func @f(%m: memref<2xi32>, %wide: vector<2xi32>, %x: i32) {
  affine.vector_store %wide, %m[0] : memref<2xi32>, vector<2xi32>
  affine.store %x, %m[0] : memref<2xi32>
  return
}
