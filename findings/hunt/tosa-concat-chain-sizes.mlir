// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: 'tosa.concat' op requires sum of axis dimensions of input1 equal to output axis dimension, got 5 and 2
// Title: Merging two `tosa.concat` ops makes sizes that disagree static
// Cause: The operands of the inner op replace its dynamic result, and their sizes may then not add up to that of the outer result.
// Where: ConcatOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it builds a `tosa.concat` of 5 elements with a result of 2
// Guard: Merge only if the sizes still add up.
// Upstream: no report found

func.func @f(%arg0: tensor<2xi32>, %arg1: tensor<1xi32>, %arg2: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "tosa.concat"(%arg0, %arg2) <{axis = 0 : i32}> : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  %1 = "tosa.concat"(%arg1, %0) <{axis = 0 : i32}> : (tensor<1xi32>, tensor<?xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
