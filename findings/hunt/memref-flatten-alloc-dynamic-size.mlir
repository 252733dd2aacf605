// RUN: mlir-opt %s --flatten-memref | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'memref.alloc' op incorrect number of dynamic sizes, has 0, expected 1
// Title: `--flatten-memref` gives a dynamic allocation no size
// Cause: The flat allocation is built from its type alone, with no operand for a size that is dynamic.
// Where: replaceOp, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds a `memref.alloc` of a dynamic type without operands
// Guard: Compute the flat size from the old allocation's operands and pass it on, or leave a dynamic allocation alone.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/188980

func.func @f(%n: index) -> memref<2x?xi32> {
  %0 = memref.alloc(%n) : memref<2x?xi32>
  return %0 : memref<2x?xi32>
}
