// RUN: mlir-opt %s --tosa-layerwise-constant-fold
// Fault: invalid-ir: the pass builds invalid IR: elements literal type must have static shape
// Title: `--tosa-layerwise-constant-fold` builds a constant of a dynamic type for a transpose
// Cause: The transposed constant is given the type of the result, without asking whether that is static.
// Where: TosaFoldConstantTranspose, lib/Dialect/Tosa/Transforms/TosaFolders.cpp
// Likelihood: rare
// Needs: a result that is more dynamic than the operand
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: it builds a `tosa.const` of `tensor<?x2xi32>`, which cannot be read back
// Guard: Fold only if the result has a static shape.
// Upstream: no report found

func.func @f() -> tensor<?x2xi32> {
  %cst = arith.constant dense<129> : tensor<2x2xi32>
  %0 = "tosa.transpose"(%cst) <{perms = array<i32: 1, 0>}> : (tensor<2x2xi32>) -> tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}
