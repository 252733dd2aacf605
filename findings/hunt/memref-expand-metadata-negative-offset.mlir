// RUN: mlir-opt %s --expand-strided-metadata | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: expected offsets to be non-negative, but got -2
// Title: `--expand-strided-metadata` makes a negative offset of a subview static
// Cause: The offset is folded to a constant whatever its sign, and is given to a `memref.reinterpret_cast`, whose verifier rejects a static offset below 0.
// Where: SubviewFolder, lib/Dialect/MemRef/Transforms/ExpandStridedMetadata.cpp
// Likelihood: contrived
// Needs: undefined-source, a negative offset
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds a `memref.reinterpret_cast` with the static offset -2
// Guard: Pass a negative offset as an operand.
// Upstream: no report found

func.func @f(%m: memref<4xf32>) -> memref<1xf32, strided<[1], offset: ?>> {
  %offset = arith.constant -2 : index
  %0 = memref.subview %m[%offset] [1] [1] : memref<4xf32> to memref<1xf32, strided<[1], offset: ?>>
  return %0 : memref<1xf32, strided<[1], offset: ?>>
}
