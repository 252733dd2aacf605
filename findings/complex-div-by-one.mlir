// RUN: mlir-opt %s --canonicalize
// Fault: z / (1 + 0i) is folded to z, though an infinite part of z makes the other part NaN.
// Where: DivOp::fold, lib/Dialect/Complex/IR/ComplexOps.cpp
// Runner: on z = (inf, 2), the source prints (inf, -nan) and the target (inf, 2).
// Upstream: https://github.com/llvm/llvm-project/pull/169724

func.func @f(%z: complex<f32>) -> complex<f32> {
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.div %z, %one : complex<f32>
  return %r : complex<f32>
}
