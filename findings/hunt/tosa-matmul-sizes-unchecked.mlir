// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg-named))"
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.batch_matmul' op inferred input/output operand #1 has shape's dimension #1 to be 2, but found 1
// Title: `tosa.matmul` admits sizes that disagree, and lowers to an invalid `batch_matmul`
// Cause: The verifier does not compare the sizes of the operands, while that of `linalg.batch_matmul` does.
// Where: MatMulOp::verify, lib/Dialect/Tosa/IR/TosaOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 22 shows it; main no longer admits it
// Right: the verifier rejects the op
// Wrong: it builds a `linalg.batch_matmul` that contracts 2 elements with 1
// Guard: Verify the sizes.
// Upstream: https://github.com/llvm/llvm-project/pull/191300

func.func @f(%arg0: tensor<1x2x2xf32>, %arg1: tensor<1x1x2xf32>) -> tensor<1x2x2xf32> {
  %0 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = tosa.matmul %arg0, %arg1, %0, %0 : (tensor<1x2x2xf32>, tensor<1x1x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  return %1 : tensor<1x2x2xf32>
}
