// RUN: mlir-opt %s --affine-simplify-structures
// Fault: miscompile: the buffer of argument 2 at [0] is 2 in the source, and 3 in the target
// Title: Simplifying an `affine.if` that divides by a symbol makes its condition true
// Cause: A semi-affine set cannot be flattened. Only an assertion says so, and a build without assertions goes on with no constraints at all.
// Where: simplifyIntegerSet, lib/Dialect/Affine/Analysis/Utils.cpp
// Likelihood: rare
// Needs: a condition that divides by a symbol
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %x = 2, %n = 3, %m = [2], %v = 3
// Right: the source leaves [2] in the buffer of argument 2, then returns
// Wrong: the target leaves [3] in the buffer of argument 2, then returns
// Runner: on x = 2 and n = 3, the source prints 2 for m[0] and the target 3.
// Guard: Leave a set alone if it cannot be flattened.
// Upstream: no report found

func.func @f(%x: index, %n: index, %m: memref<1xi32>, %v: i32) {
  affine.if affine_set<()[s0, s1] : (s0 mod s1 == 0)>()[%x, %n] {
    affine.store %v, %m[0] : memref<1xi32>
  }
  return
}
