// RUN: mlir-opt %s --math-expand-ops
// Fault: invalid-ir: the pass builds invalid IR: elements literal type must have static shape
// Title: `--math-expand-ops` builds constants of a dynamic shape
// Cause: The expansion of `exp2`, like most of the others, makes a dense constant of the type of its operand, without asking whether that shape is static.
// Where: createFloatConst, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: it builds an `arith.constant` of `tensor<?xf32>`, which cannot be read back
// Guard: Leave an op of a dynamic shape alone, as the expansions of `ceil` and `rsqrt` do.
// Upstream: https://github.com/llvm/llvm-project/issues/203753

func.func @f(%arg0: tensor<?xf32>) -> tensor<?xf32> {
  %0 = math.exp2 %arg0 : tensor<?xf32>
  return %0 : tensor<?xf32>
}
