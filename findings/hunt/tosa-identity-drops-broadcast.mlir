// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 has the shape [2] in the source, and [1] in the target
// Title: `tosa.mul` by ones folds to an operand that it would have broadcast
// Cause: The other operand replaces the result if their types are equal. A dynamic size in it may be 1 at run time, and the constant then stretches it. The folds of `add` and `sub` make the same test.
// Where: MulOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: an operand that is broadcast at run time
// Compilers: 19 rejects the input; 22 shows it; main does not show it
// Input: %x = [2.0]
// Right: the source gives [2.0, 2.0]
// Wrong: the target gives [2.0]
// Runner: the source prints the size 2 and the target 1.
// Guard: Fold only if the constant cannot stretch the operand.
// Upstream: https://github.com/llvm/llvm-project/pull/181114

func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %ones = "tosa.const"() <{values = dense<1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %x, %ones, %shift : (tensor<?xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
