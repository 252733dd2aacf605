// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'memref.expand_shape' op collapsed dim size (4) must equal reassociation group size (6)
// Title: Folding a cast into `memref.expand_shape` makes sizes static that do not fit
// Cause: The pattern, which is new in 22, makes the source and the constant output sizes static. It does not check that each group multiplies to its size in the source, nor that no size is negative.
// Where: ExpandShapeOpMemRefCastFolder, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 does not show it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it expands `memref<4xi32>` into `memref<3x2xi32>`
// Guard: Do not fold if a constant size is negative, or if a static group does not multiply to its size in the source.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/170037

func.func @f(%m: memref<4xi32>) -> memref<?x2xi32> {
  %c3 = arith.constant 3 : index
  %0 = memref.cast %m : memref<4xi32> to memref<?xi32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [%c3, 2] : memref<?xi32> into memref<?x2xi32>
  return %1 : memref<?x2xi32>
}
