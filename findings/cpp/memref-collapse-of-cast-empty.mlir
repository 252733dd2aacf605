// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: CollapseShapeOpMemRefCastFolder::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: memref.collapse_shape needs each group to multiply to its collapsed size; got memref<0x?xi8, strided<[0, 1]>> into memref<0xi8, strided<[?]>>
// Checked against the models of: 21
// Title: Folding a cast into `memref.collapse_shape` builds invalid IR beside a size of 0
// Cause: A group with a size of 0 and a dynamic one is collapsed to the static size 0, which the verifier rejects.
// Where: CollapseShapeOpMemRefCastFolder::matchAndRewrite, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: memref.collapse_shape needs each group to multiply to its collapsed size; got memref<0x?xi8, strided<[0, 1]>> into memref<0xi8, strided<[?]>>
// Guard: before line 2582: if (llvm::is_contained(llvm::cast<MemRefType>(cast.getOperand().getType()).getShape(), 0)) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @CollapseShapeOpMemRefCastFolder__matchAndRewrite
// CHECK: return
func.func @CollapseShapeOpMemRefCastFolder__matchAndRewrite(%x: memref<0x?xi8, strided<[0, 1]>>) -> memref<?xi8> {
  %0 = memref.cast %x : memref<0x?xi8, strided<[0, 1]>> to memref<0x?xi8>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<0x?xi8> into memref<?xi8>
  return %1 : memref<?xi8>
}
