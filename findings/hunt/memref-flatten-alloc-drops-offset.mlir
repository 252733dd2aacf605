// RUN: mlir-opt %s --flatten-memref | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: expected result type with offset = 0 instead of 3
// Title: `--flatten-memref` drops the offset of an allocation
// Cause: The flat allocation is cast back to the old type with the offset 0, whatever that type's layout says.
// Where: castAllocResult, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: rare
// Needs: an allocation whose layout has an offset
// Compilers: 19 lacks the pass; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: a `memref.reinterpret_cast` has the offset 0, and its type the offset 3
// Guard: Allocate room for the offset too, and cast back with it.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/188980

func.func @f() -> memref<2x2xf32, strided<[2, 1], offset: 3>> {
  %0 = memref.alloc() : memref<2x2xf32, strided<[2, 1], offset: 3>>
  return %0 : memref<2x2xf32, strided<[2, 1], offset: 3>>
}
