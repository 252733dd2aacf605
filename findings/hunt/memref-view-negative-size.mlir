// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: expected non-function type
// Title: A negative constant size of `memref.view` is folded into its type
// Cause: The pattern moves each constant size into the result's type, whatever its sign.
// Where: ViewOpShapeFolder, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: undefined-source, a negative size
// Compilers: 19 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it prints the type `memref<-1xi32>`, which does not parse
// Guard: Leave a negative size dynamic.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/176567

func.func @f(%m: memref<8xi8>, %shift: index) -> memref<?xi32> {
  %size = arith.constant -1 : index
  %0 = memref.view %m[%shift][%size] : memref<8xi8> to memref<?xi32>
  return %0 : memref<?xi32>
}
