// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Merging two `tosa.clamp` ops crashes on a `nan_mode` in quotes
// Cause: A nan_mode in quotes, as release 21 writes it, is accepted and leaves the attribute null. Merging two clamps then crashes.
// Where: ClampClampOptimization, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: contrived
// Needs: an attribute in the syntax of 21
// Compilers: 19 rejects the input; 22 shows it; main rejects the input
// Right: the parser rejects the attribute
// Wrong: the compiler crashes: SIGSEGV
// Guard: Have the parser reject a `nan_mode` that is no enum.
// Upstream: no report found

func.func @f(%x: tensor<1xi8>) -> tensor<1xi8> {
  %0 = tosa.clamp %x {min_val = 0 : i8, max_val = 2 : i8, nan_mode = "IGNORE"} : (tensor<1xi8>) -> tensor<1xi8>
  %r = tosa.clamp %0 {min_val = 0 : i8, max_val = 1 : i8} : (tensor<1xi8>) -> tensor<1xi8>
  return %r : tensor<1xi8>
}
