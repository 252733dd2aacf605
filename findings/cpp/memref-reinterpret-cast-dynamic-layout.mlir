// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: ReinterpretCastOp::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got result 0 views other elements in the target than in the source
// Checked against the models of: 21
// Title: A `memref.reinterpret_cast` between equal types is dropped, with its new offset
// Cause: A `reinterpret_cast` between equal types is dropped, though a dynamic offset or stride may differ.
// Where: ReinterpretCastOp::fold, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: rare
// Needs: a literal offset that is dynamic in the type
// Compilers: 19 shows it; 21 shows it; 22 shows it; main no longer admits it
// Input: %x = 2
// Right: the source gives a view with the sizes [], the offset 0 and the strides []
// Wrong: the target gives %x, with whatever offset that has
// Guard: before line 1930: if (!getType().getLayout().isIdentity()) return nullptr;
// Upstream: no report found

// CHECK-LABEL: func.func @ReinterpretCastOp__fold
// CHECK-NOT: return %arg0 : memref<i8, strided<[], offset: ?>>
// CHECK: {{^}}  }
func.func @ReinterpretCastOp__fold(%x: memref<i8, strided<[], offset: ?>>) -> memref<i8, strided<[], offset: ?>> {
  %0 = memref.reinterpret_cast %x to offset: [0], sizes: [], strides: [] : memref<i8, strided<[], offset: ?>> to memref<i8, strided<[], offset: ?>>
  return %0 : memref<i8, strided<[], offset: ?>>
}
