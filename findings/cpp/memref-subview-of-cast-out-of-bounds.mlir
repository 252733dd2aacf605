// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: SubViewOpMemRefCastFolder::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: memref.subview needs to stay in bounds; got memref<2xi8>
// Checked against the models of: 21
// Title: Folding a cast into `memref.subview` makes it statically out of bounds
// Cause: A cast is folded into a subview that is out of bounds of the static source. Tensor's pattern checks for this.
// Where: SubViewOpMemRefCastFolder::matchAndRewrite, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: mixed-shapes, undefined-source
// Compilers: 19 does not show it; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: memref.subview needs to stay in bounds; got memref<2xi8>
// Guard: before line 3202: if (!verifyInBoundsSlice(cast<MemRefType>(castOp.getSource().getType()).getShape(), subViewOp.getStaticOffsets(), subViewOp.getStaticSizes(), subViewOp.getStaticStrides()).isValid) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @SubViewOpMemRefCastFolder__matchAndRewrite
// CHECK: return
func.func @SubViewOpMemRefCastFolder__matchAndRewrite(%x: memref<2xi8>) -> memref<i8, strided<[], offset: 2>> {
  %0 = memref.cast %x : memref<2xi8> to memref<?xi8>
  %1 = memref.subview %0[2] [1] [1] : memref<?xi8> to memref<i8, strided<[], offset: 2>>
  return %1 : memref<i8, strided<[], offset: 2>>
}
