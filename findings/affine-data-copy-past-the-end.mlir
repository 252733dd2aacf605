// RUN: mlir-opt %s --affine-data-copy-generate="generate-dma=false fast-mem-space=0 skip-non-unit-stride-loops"
// Fault: miscompile: the target is undefined: an access is out of bounds, in affine.load
// Title: Affine data copy generation copies past the end of a memref in a loop with a step
// Cause: For an access in a loop with a step above 1, the copy loops run past the end of the memref and of the fast buffer.
// Where: generateCopy, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 3, 4, 5]
// Right: the source returns
// Wrong: the target is undefined: an access is out of bounds, in affine.load
// Guard: Clamp the copied region to the memref, and size the fast buffer by the same bounds as the copy loops.
// Upstream: no report found

func.func @f(%m: memref<4xi32>) {
  affine.for %i = 0 to 4 step 2 {
    affine.for %j = 0 to 4 step 2 {
      %v = affine.load %m[%i + 1] : memref<4xi32>
      affine.store %v, %m[%j + 1] : memref<4xi32>
    }
  }
  return
}
