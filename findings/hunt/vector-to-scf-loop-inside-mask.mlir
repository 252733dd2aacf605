// RUN: mlir-opt %s --convert-vector-to-scf
// Fault: invalid-ir: the pass builds invalid IR: 'vector.mask' op expects a MaskableOpInterface within the mask region
// Title: `--convert-vector-to-scf` builds its loop inside `vector.mask`
// Cause: A transfer along an outer axis becomes a loop of scalar accesses where it stands. The pattern does not ask whether a `vector.mask` surrounds it, whose region may hold only one maskable op.
// Where: TransferOp1dConversion, lib/Conversion/VectorToSCF/VectorToSCF.cpp
// Likelihood: rare
// Needs: a `vector.mask` that has not been lowered first
// Compilers: 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: `vector.mask` holds an `scf.for`
// Guard: Decline a transfer that is inside a `vector.mask`.
// Upstream: https://github.com/llvm/llvm-project/pull/221307

func.func @f(%m: memref<2x2xf32>, %mask: vector<2xi1>, %column: vector<2xf32>, %i: index) {
  vector.mask %mask {
    vector.transfer_write %column, %m[%i, %i] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<2xf32>, memref<2x2xf32>
  } : vector<2xi1>
  return
}
