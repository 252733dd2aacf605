// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: CastOp::fold
// Without guard: none
// Fault: invalid-ir: memref.cast needs compatible types; got memref<i8, strided<[], offset: 1>> to memref<i8>
// Checked against the models of: 21
// Title: Two `memref.cast` ops merge into one between incompatible types
// Cause: Two casts are merged though the outer types contradict each other, so a program that is only undefined becomes invalid.
// Where: CastOp::fold, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: memref.cast needs compatible types; got memref<i8, strided<[], offset: 1>> to memref<i8>
// Guard: before line 710: if (auto inner = getSource().getDefiningOp<CastOp>()) if (!areCastCompatible(inner.getSource().getType(), getType())) return {};
// Upstream: no report found

// CHECK-LABEL: func.func @CastOp__fold
// CHECK: return
func.func @CastOp__fold(%x: memref<i8, strided<[], offset: 1>>) -> memref<i8> {
  %0 = memref.cast %x : memref<i8, strided<[], offset: 1>> to memref<i8, strided<[], offset: ?>>
  %1 = memref.cast %0 : memref<i8, strided<[], offset: ?>> to memref<i8>
  return %1 : memref<i8>
}
