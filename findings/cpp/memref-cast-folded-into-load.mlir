// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: LoadOp::fold
// Without guard: none
// Fault: invalid-ir: vector.load needs a last stride of 1; got memref<2xi8, strided<[?]>>
// Checked against the models of: 21
// Title: Folding a `memref.cast` into `vector.load` loses the unit stride that it needs
// Cause: `foldMemRefCast` also drops a cast that adds static information, which the consumer may need to be valid.
// Where: LoadOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: vector.load needs a last stride of 1; got memref<2xi8, strided<[?]>>
// Guard: before line 5497: if (auto cast = getBase().getDefiningOp<memref::CastOp>()) if (!memref::CastOp::canFoldIntoConsumerOp(cast)) return {};
// Upstream: no report found

// CHECK-LABEL: func.func @LoadOp__fold
// CHECK: return
func.func @LoadOp__fold(%x: memref<2xi8, strided<[?]>>, %y: index) -> vector<2xi8> {
  %0 = memref.cast %x : memref<2xi8, strided<[?]>> to memref<2xi8, strided<[1]>>
  %1 = "vector.load"(%0, %y) : (memref<2xi8, strided<[1]>>, index) -> (vector<2xi8>)
  return %1 : vector<2xi8>
}
