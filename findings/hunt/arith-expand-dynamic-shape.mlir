// RUN: mlir-opt %s --arith-expand
// Fault: invalid-ir: the pass builds invalid IR: elements literal type must have static shape
// Title: `--arith-expand` builds constants of a dynamic shape
// Cause: The expansion of `ceildivui` makes its 0 and 1 as dense constants of the type of the operands, without asking whether that shape is static.
// Where: createConst, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: it builds `arith.constant dense<0> : tensor<?xi32>`, which cannot be read back
// Guard: Leave an op of a dynamic shape alone, or expand it without shaped constants.
// Upstream: https://github.com/llvm/llvm-project/pull/206249

func.func @f(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.ceildivui %arg0, %arg1 : tensor<?xi32>
  return %0 : tensor<?xi32>
}
