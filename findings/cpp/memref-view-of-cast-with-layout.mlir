// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ViewOpMemrefCastFolder::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: memref.view needs the identity layout
// Checked against the models of: 21
// Title: `memref.view` is moved past a cast onto an allocation with a layout
// Cause: A view is moved past a cast onto an allocation that has a layout, which a view cannot take.
// Where: ViewOpMemrefCastFolder::matchAndRewrite, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: rare
// Needs: an allocation with a layout
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: memref.view needs the identity layout
// Guard: before line 3559: if (!allocOp.getType().getLayout().isIdentity()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @ViewOpMemrefCastFolder__matchAndRewrite
// CHECK: return
func.func @ViewOpMemrefCastFolder__matchAndRewrite(%x: index, %y: index) -> memref<i8> {
  %0 = memref.alloc()[%x] : memref<2xi8, strided<[1], offset: ?>>
  %1 = memref.cast %0 : memref<2xi8, strided<[1], offset: ?>> to memref<2xi8>
  %2 = "memref.view"(%1, %y) : (memref<2xi8>, index) -> (memref<i8>)
  return %2 : memref<i8>
}
