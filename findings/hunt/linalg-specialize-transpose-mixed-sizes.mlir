// RUN: mlir-opt %s --linalg-specialize-generic-ops
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.transpose' op dim(result, 0) = -9223372036854775808 doesn't match dim(input, permutation[0]) = 3
// Title: Specializing a generic to `linalg.transpose` builds invalid IR if a size is static in only one operand
// Cause: A generic may pair a static size with a dynamic one, while the verifier of `linalg.transpose` wants them equal. The match looks only at the maps and the body.
// Where: specializeGenericOp, lib/Dialect/Linalg/Transforms/Specialize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it transposes `memref<2x3xf32>` into `memref<?x2xf32>`, which the verifier rejects
// Guard: Specialize only if the permuted shapes are equal, or let the verifier admit compatible sizes.
// Upstream: no report found

func.func @f(%in: memref<2x3xf32>, %out: memref<?x2xf32>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%in : memref<2x3xf32>) outs(%out : memref<?x2xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
