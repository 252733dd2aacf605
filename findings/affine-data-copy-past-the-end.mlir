// RUN: mlir-opt %s --affine-data-copy-generate="generate-dma=false fast-mem-space=0 skip-non-unit-stride-loops"
// Fault: For an access in a loop with a step above 1, the copy loops run past the end of the memref and of the fast buffer.
// Where: generateCopy, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Runner: none, since the difference is undefined behaviour.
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
