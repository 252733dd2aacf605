// RUN: mlir-opt %s --int-range-optimizations
// Fault: miscompile: result 0 is -16384 in the source, and 16384 in the target
// Title: Range inference gives `ceildivsi` of the least value the wrong sign
// Cause: The quotient of the least value by a divisor above 1 is negated on purpose, to match an expansion that `--arith-expand` no longer uses. Every pass that reads the range then takes a negative result for a positive one.
// Where: inferCeilDivS, lib/Interfaces/Utils/InferIntRangeCommon.cpp
// Likelihood: rare
// Needs: the least signed value as a dividend
// Compilers: 19 does not show it; 22 shows it; main lacks the pass
// Right: the source gives -16384
// Wrong: the target gives 16384
// Runner: the source prints -16384 and the target 16384.
// Guard: Drop the special case for the least value.
// Upstream: https://github.com/llvm/llvm-project/pull/215696
// Related: https://github.com/llvm/llvm-project/issues/115293, https://github.com/llvm/llvm-project/pull/116284

func.func @f() -> i16 {
  %c2_i16 = arith.constant 2 : i16
  %c-32768_i16 = arith.constant -32768 : i16
  %0 = arith.ceildivsi %c-32768_i16, %c2_i16 : i16
  return %0 : i16
}
