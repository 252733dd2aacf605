// RUN: mlir-opt %s --convert-vector-to-scf=full-unroll=true
// Fault: miscompile: the target is undefined: vector.transfer_write is out of bounds, in vector.transfer_write at the compiler's output
// Title: The bounds check of an unrolled transfer wraps for an index near 2^63
// Cause: Each row's index is compared with the size as a signed number, so one that wraps counts as in bounds.
// Where: generateInBoundsCheck, lib/Conversion/VectorToSCF/VectorToSCF.cpp
// Likelihood: contrived
// Needs: huge
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %i = 9223372036854775807
// Right: the source returns
// Wrong: the target is undefined: vector.transfer_write is out of bounds
// Guard: Compare the index with the size as an unsigned number.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/issues/223258

func.func @f(%v: vector<2x2xi32>, %m: memref<2x2xi32>, %i: index) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%i, %c0] {in_bounds = [false, true]} : vector<2x2xi32>, memref<2x2xi32>
  return
}
