// RUN: mlir-opt %s --expand-strided-metadata | mlir-opt
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `--expand-strided-metadata` crashes on an `expand_shape` with two dynamic sizes in a group
// Cause: The pass infers a group's one dynamic size by division, and never reads `output_shape`. With two such sizes, the first is left null.
// Where: getExpandedSizes, lib/Dialect/MemRef/Transforms/ExpandStridedMetadata.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes
// Guard: Take the sizes from `output_shape`, and work out the strides from them.
// Upstream: https://github.com/llvm/llvm-project/issues/186830, https://github.com/llvm/llvm-project/pull/187844

func.func @f(%m: memref<?xf32>, %rows: index, %columns: index) -> memref<?x?xf32> {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [%rows, %columns] : memref<?xf32> into memref<?x?xf32>
  return %0 : memref<?x?xf32>
}
