// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: 'affine.for' op expected upper bound map to have at least one result
// Title: Simplifying a `min` or `max` bound inside an empty loop drops all its terms
// Cause: The counter of a loop with no iterations gets a lower bound above its upper bound. Each term of the inner bound then seems to be made redundant by another, and none is kept.
// Where: simplifyMinOrMaxExprWithOperands, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: rare
// Needs: an outer loop whose constant bounds give no iterations
// Compilers: 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'affine.for' op expected upper bound map to have at least one result
// Guard: Use no range for the counter of an empty loop, or always keep one term.
// Upstream: no report found

func.func @f(%m: memref<1x2xi32>, %v: i32) {
  affine.for %i = -1 to -2 {
    affine.for %j = 0 to min affine_map<(d0) -> (4, (d0 + 3) * 3)>(%i) {
      affine.store %v, %m[0, %j] : memref<1x2xi32>
    }
  }
  return
}
