// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: MaskedLoadFolder::matchAndRewrite
// Without guard: none
// Fault: invalid-ir: vector.load needs a last stride of 1; got memref<2xi8, strided<[0]>>
// Checked against the models of: 21
// Title: A `vector.maskedload` with all lanes set becomes a load with a stride that is not 1
// Cause: With all lanes set, a masked load becomes a `vector.load`, whose verifier alone asks for a last stride of 1.
// Where: MaskedLoadFolder::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main no longer admits it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: vector.load needs a last stride of 1; got memref<2xi8, strided<[0]>>
// Guard: before line 5572: if (!load.getMemRefType().getLayout().isIdentity()) return failure();
// Upstream: https://github.com/llvm/llvm-project/pull/216485

// CHECK-LABEL: func.func @MaskedLoadFolder__matchAndRewrite
// CHECK: return
func.func @MaskedLoadFolder__matchAndRewrite(%x: memref<2xi8, strided<[0]>>, %y: index, %z: vector<2xi8>) -> vector<2xi8> {
  %0 = "vector.constant_mask"() <{mask_dim_sizes = array<i64: 2>}> : () -> (vector<2xi1>)
  %1 = "vector.maskedload"(%x, %y, %0, %z) : (memref<2xi8, strided<[0]>>, index, vector<2xi1>, vector<2xi8>) -> (vector<2xi8>)
  return %1 : vector<2xi8>
}
