// RUN: mlir-opt %s --expand-realloc | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: slice along dimension 0 runs out-of-bounds: 3 >= 2
// Title: `--expand-realloc` builds a subview out of bounds when a static buffer shrinks
// Cause: The branch that grows the buffer is always built. If both sizes are static and the new one is smaller, it never runs, but the verifier rejects its subview of the old size.
// Where: ExpandReallocOpPattern, lib/Dialect/MemRef/Transforms/ExpandRealloc.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it takes a subview of 4 elements of a `memref<2xf32>`
// Guard: If both sizes are static, build only the branch that runs.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/133086

func.func @f(%m: memref<4xf32>) -> memref<2xf32> {
  %0 = memref.realloc %m : memref<4xf32> to memref<2xf32>
  return %0 : memref<2xf32>
}
