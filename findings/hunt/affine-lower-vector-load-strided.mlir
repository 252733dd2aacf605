// RUN: mlir-opt %s --lower-affine
// Fault: invalid-ir: the pass builds invalid IR: 'vector.load' op most minor memref dim must have unit stride
// Title: `affine.vector_load` of a strided memref lowers to an invalid `vector.load`
// Cause: `vector.load` needs a last stride of 1. Neither the verifier of `affine.vector_load` nor its lowering checks that.
// Where: AffineVectorLoadLowering, lib/Conversion/AffineToStandard/AffineToStandard.cpp
// Likelihood: rare
// Needs: a memref whose last stride is not 1
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'vector.load' op most minor memref dim must have unit stride
// Guard: Reject such a memref in the verifier, or lower the load to `vector.transfer_read`.
// Upstream: no report found

func.func @f(%m: memref<2xi32, strided<[2]>>) -> vector<2xi32> {
  %0 = affine.vector_load %m[0] : memref<2xi32, strided<[2]>>, vector<2xi32>
  return %0 : vector<2xi32>
}
