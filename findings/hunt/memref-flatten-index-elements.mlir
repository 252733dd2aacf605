// RUN: mlir-opt %s --flatten-memref | mlir-opt
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `--flatten-memref` crashes on a memref of `index`
// Cause: The pass asks for the bit width of the element type, which only integers and floats have.
// Where: getFlattenMemrefAndOffset, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes
// Guard: Leave a memref alone unless its elements are integers or floats.
// Upstream: https://github.com/llvm/llvm-project/issues/204717

func.func @f(%m: memref<2x2xindex>, %i: index, %j: index) -> index {
  %0 = memref.load %m[%i, %j] : memref<2x2xindex>
  return %0 : index
}
