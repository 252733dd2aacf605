// RUN: mlir-opt %s --arith-expand=include-f8e8m0=true
// Fault: miscompile: result 0 is 5.877472e-39 in the source, and 0.0 in the target
// Title: `--arith-expand` extends the least `f8E8M0FNU` to zero
// Cause: The expansion of extf turns the least f8E8M0FNU, 2^-127, into zero, which that format does not have.
// Where: F8E8M0ExtFOpConverter, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Likelihood: rare
// Needs: the least `f8E8M0FNU`
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Input: %bits = 0
// Right: the source gives 5.877472e-39
// Wrong: the target gives 0.0
// Runner: on bits = 0, the source prints 5.87747e-39 under --convert-arith-to-apfloat, and the target 0.
// Guard: Select the subnormal 2^-127 when all bits are 0.
// Upstream: no report found

func.func @f(%bits: i8) -> f32 {
  %x = arith.bitcast %bits : i8 to f8E8M0FNU
  %r = arith.extf %x : f8E8M0FNU to f32
  return %r : f32
}
