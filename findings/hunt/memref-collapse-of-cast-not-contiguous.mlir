// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Folding a cast into `memref.collapse_shape` crashes if the static strides are not contiguous
// Cause: The pattern computes the collapsed type of the cast's source, and takes for granted that there is one. A cast to dynamic strides can hide a gap between the rows.
// Where: CollapseShapeOpMemRefCastFolder::matchAndRewrite, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes
// Guard: Do not fold if the source of the cast has no collapsed layout.
// Upstream: no report found
func.func @collapse(%m: memref<2x5xi32, strided<[7, 1]>>) -> memref<?xi32, strided<[?]>> {
  %0 = memref.cast %m : memref<2x5xi32, strided<[7, 1]>> to memref<2x?xi32, strided<[?, ?]>>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<2x?xi32, strided<[?, ?]>> into memref<?xi32, strided<[?]>>
  return %1 : memref<?xi32, strided<[?]>>
}
