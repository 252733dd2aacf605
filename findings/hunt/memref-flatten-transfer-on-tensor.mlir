// RUN: mlir-opt %s --flatten-memref | mlir-opt
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `--flatten-memref` crashes on a vector transfer on a tensor
// Cause: The pass casts the type of a transfer's base to a memref type, although it may be a tensor.
// Where: needFlattening, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes
// Guard: Leave a transfer alone unless its base is a memref.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/198625

func.func @f(%v: vector<2xf32>, %t: tensor<2x2xf32>, %i: index) -> tensor<2x2xf32> {
  %0 = vector.transfer_write %v, %t[%i, %i] {in_bounds = [true]} : vector<2xf32>, tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
