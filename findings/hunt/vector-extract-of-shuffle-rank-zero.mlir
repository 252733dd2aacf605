// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `vector.extract` of a shuffle of vectors of rank 0 crashes
// Cause: The fold checks that the shuffle's result has rank 1, and then reads the first size of its operand. A shuffle of vectors of rank 0 has such a result too.
// Where: foldExtractFromShuffle, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a shuffle of vectors of rank 0
// Compilers: 19 does not show it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes
// Guard: Do not fold unless the shuffle's operands have rank 1.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/115105

func.func @f(%a: vector<f32>, %b: vector<f32>) -> f32 {
  %0 = vector.shuffle %a, %b [1, 0] : vector<f32>, vector<f32>
  %1 = vector.extract %0[0] : f32 from vector<2xf32>
  return %1 : f32
}
