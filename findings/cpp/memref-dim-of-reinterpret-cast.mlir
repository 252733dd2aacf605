// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: DimOp::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got 2 for 0
// Checked against the models of: 21
// Title: `memref.dim` of a `reinterpret_cast` folds to the size of another axis
// Cause: A size that is dynamic in the type is taken to have an operand. If it is a literal, another operand is returned.
// Where: DimOp::fold, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: rare
// Needs: a literal size that is dynamic in the type
// Compilers: 19 shows it; 21 shows it; 22 does not show it; main no longer admits it
// Input: %x = 2, %y = 2
// Right: the source gives 0
// Wrong: the target gives 2
// Guard: before line 1024: if (auto cast = dyn_cast_or_null<ReinterpretCastOp>(definingOp)) if (!cast.isDynamicSize(unsignedIndex)) return {};
// Upstream: https://github.com/llvm/llvm-project/pull/169327

// CHECK-LABEL: func.func @DimOp__fold
// CHECK-NOT: return %arg1 : index
// CHECK: {{^}}  }
func.func @DimOp__fold(%x: memref<i8>, %y: index) -> index {
  %0 = memref.reinterpret_cast %x to offset: [0], sizes: [0], strides: [%y] : memref<i8> to memref<?xi8, strided<[?]>>
  %c0 = arith.constant 0 : index
  %1 = memref.dim %0, %c0 : memref<?xi8, strided<[?]>>
  return %1 : index
}
