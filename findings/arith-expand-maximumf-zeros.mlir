// RUN: mlir-opt %s --arith-expand
// Fault: The expansion of maximumf and minimumf takes +0 and -0 as equal, and gives the second operand.
// Where: MaximumMinimumFOpConverter, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Runner: on x = 0 and y = -0, the source prints 0 and the target -0.
// Upstream: no report found

func.func @f(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %x, %y : f32
  return %r : f32
}
