// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0, 0, 0] is 3 in the source, and 2 in the target
// Title: A named linalg op admits any body, and its folds take it to be the usual one
// Cause: Generic syntax can give `linalg.transpose` or `broadcast` a body that does not yield its input, and the verifier accepts it. Generalizing the op keeps that body, while the folds and the printer ignore it.
// Where: TransposeOp::verify and BroadcastOp::verify, lib/Dialect/Linalg/IR/LinalgOps.cpp
// Likelihood: contrived
// Needs: generic syntax, an edited body of a named op
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %arg0 = [[[2], [3]], [[4], [5]]], %arg1 = [[[3], [4]], [[5], [6]]]
// Right: the source gives [[[3], [4]], [[5], [6]]]
// Wrong: the target gives [[[2], [3]], [[4], [5]]]
// Guard: Verify that the body is the one that the op builds.
// Upstream: no report found

"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2x1xi32>, tensor<2x2x1xi32>) -> tensor<2x2x1xi32>, sym_name = "f"}> ({
  ^bb0(%arg0: tensor<2x2x1xi32>, %arg1: tensor<2x2x1xi32>):
    %0 = "linalg.transpose"(%arg0, %arg1) <{permutation = array<i64: 0, 1, 2>}> ({
    ^bb0(%arg2: i32, %arg3: i32):
      "linalg.yield"(%arg3) : (i32) -> ()
    }) : (tensor<2x2x1xi32>, tensor<2x2x1xi32>) -> tensor<2x2x1xi32>
    "func.return"(%0) : (tensor<2x2x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
