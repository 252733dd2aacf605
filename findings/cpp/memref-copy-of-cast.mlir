// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: FoldCopyOfCast::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: memref.copy needs compatible shapes; got memref<2xi8> and memref<3xi8>
// Checked against the models of: 21
// Title: `memref.copy` drops every cast, even one that its shapes need
// Cause: The shape of a cast's source is compared with itself, and not with the cast's result, so every cast is dropped.
// Where: FoldCopyOfCast::matchAndRewrite, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: mixed-shapes, undefined-source
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: memref.copy needs compatible shapes; got memref<2xi8> and memref<3xi8>
// Guard: before line 726: if (auto cast = copyOp.getTarget().getDefiningOp<CastOp>()) if (failed(verifyCompatibleShape(cast.getSource().getType(), copyOp.getSource().getType())) || copyOp.getSource().getDefiningOp<CastOp>()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @FoldCopyOfCast__matchAndRewrite
// CHECK: return
func.func @FoldCopyOfCast__matchAndRewrite(%x: memref<2xi8>, %y: memref<3xi8>) {
  %0 = memref.cast %y : memref<3xi8> to memref<?xi8>
  memref.copy %x, %0 : memref<2xi8> to memref<?xi8>
  return
}
