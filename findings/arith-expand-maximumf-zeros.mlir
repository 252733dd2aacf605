// RUN: mlir-opt %s --arith-expand
// Fault: miscompile: result 0 is 0.0 in the source, and -0.0 in the target
// Title: `--arith-expand` does not order -0.0 below +0.0 in `maximumf` and `minimumf`
// Cause: The expansion of maximumf and minimumf takes +0 and -0 as equal, and gives the second operand.
// Where: MaximumMinimumFOpConverter, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %x = 0.0, %y = -0.0
// Right: the source gives 0.0
// Wrong: the target gives -0.0
// Runner: on x = 0 and y = -0, the source prints 0 and the target -0.
// Guard: Where the operands compare equal, choose between them by the sign bit.
// Upstream: no report found

func.func @f(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %x, %y : f32
  return %r : f32
}
