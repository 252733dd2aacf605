// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: miscompile: result 0 at [0] is -inf in the source, and -3.4028235e+38 in the target
// Title: The lowering of `tosa.reduce_max` gives a finite number for a maximum of -inf
// Cause: The maximum starts at the lowest finite float, so the result need not be one of the elements. `reduce_min` and the lowering of `max_pool2d` start at a finite number too.
// Where: createInitialValueForReduceOp, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %arg0 = [-inf, -inf]
// Right: the source gives [-inf]
// Wrong: the target gives [-3.4028235e+38]
// Guard: Start at an infinity, if the type has one.
// Upstream: no report found

func.func @f(%arg0: tensor<2xf32>) -> tensor<1xf32> {
  %0 = "tosa.reduce_max"(%arg0) <{axis = 0 : i32}> : (tensor<2xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
