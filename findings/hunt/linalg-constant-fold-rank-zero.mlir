// RUN: mlir-opt %s --linalg-fuse-elementwise-ops
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Folding a copy of a constant of rank 0 crashes
// Cause: The fold of a transposed constant also matches a copy without loops. It starts each flat index from the first entry of a list that is then empty, and uses what it read there to index the elements.
// Where: FoldConstantBase, lib/Dialect/Linalg/Transforms/ConstantFold.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the copy folds to the constant, or is left alone
// Wrong: the compiler crashes
// Guard: Start the flat indices at 0.
// Upstream: no report found

func.func @f(%arg0: tensor<f32>) -> tensor<f32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<f32>
  %0 = linalg.copy ins(%cst : tensor<f32>) outs(%arg0 : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
