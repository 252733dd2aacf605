// RUN: mlir-opt %s --convert-vector-to-scf=full-unroll=true
// Fault: invalid-ir: the pass builds invalid IR: 'vector.transfer_write' op inferred mask type ('vector<2xi1>') and mask operand type ('vector<1xi1>') don't match
// Title: Lowering a masked `transfer_write` that skips a middle axis gives the mask the wrong shape
// Cause: The skipped axes become unit axes of the vector. The mask, which is in the order of memory, always gets them at its end, wherever they lie.
// Where: TransferWriteNonPermutationLowering, lib/Dialect/Vector/Transforms/LowerVectorTransfer.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'vector.transfer_write' op inferred mask type ('vector<2xi1>') and mask operand type ('vector<1xi1>') don't match
// Guard: Insert each unit axis of the mask at the place of the skipped axis.
// Upstream: https://github.com/llvm/llvm-project/pull/144893

func.func @f(%mask: vector<2x2xi1>, %v: vector<2x2xf32>, %m: memref<2x2x2xf32>) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%c0, %c0, %c0], %mask {in_bounds = [true, true], permutation_map = affine_map<(d0, d1, d2) -> (d0, d2)>} : vector<2x2xf32>, memref<2x2x2xf32>
  return
}
