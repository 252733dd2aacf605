// RUN: mlir-opt %s --affine-scalrep
// Fault: miscompile: result 0 is 5 in the source, and 3 in the target
// Title: Affine dependence analysis takes a vector access to touch only its first element
// Cause: An access is described by its indices alone, so two that overlap but start at different elements seem independent. Scalar replacement then forwards a value that has been overwritten, and `--affine-parallelize` makes overlapping stores race.
// Where: MemRefAccess::getAccessRelation, lib/Dialect/Affine/Analysis/AffineAnalysis.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 3], %x = 3, %wide = [4, 5]
// Right: the source gives 5
// Wrong: the target gives 3
// Runner: the source prints 5 and the target 3.
// Guard: Extend the access relation over the vector's lanes, or give up on a vector access.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/issues/113687

func.func @f(%m: memref<2xi32>, %x: i32, %wide: vector<2xi32>) -> i32 {
  affine.store %x, %m[1] : memref<2xi32>
  affine.vector_store %wide, %m[0] : memref<2xi32>, vector<2xi32>
  %0 = affine.load %m[1] : memref<2xi32>
  return %0 : i32
}
