// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 is (inf,NaN) in the source, and (inf,2.0) in the target
// Title: `complex.mul` by one is folded away, though an infinite part gives NaN
// Cause: z * (1 + 0i) is folded to z, though an infinite part of z makes the other part NaN.
// Where: MulOp::fold, lib/Dialect/Complex/IR/ComplexOps.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %z = (inf,2.0)
// Right: the source gives (inf,NaN)
// Wrong: the target gives (inf,2.0)
// Runner: on z = (inf, 2), the source prints (inf, -nan) and the target (inf, 2).
// Guard: Fold only under the fast-math flags that rule out infinities, NaN and signed zeros.
// Upstream: no report found

func.func @f(%z: complex<f32>) -> complex<f32> {
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.mul %z, %one : complex<f32>
  return %r : complex<f32>
}
