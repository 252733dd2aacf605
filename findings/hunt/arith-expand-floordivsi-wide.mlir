// RUN: mlir-opt %s --arith-expand
// Fault: miscompile: result 0 is -2 in the source, and 18446744073709551614 in the target
// Title: `--arith-expand` of a `floordivsi` wider than 64 bits adds 2^64 - 1 for -1
// Cause: The constant -1 is built from a 64-bit integer, which is extended with zeros for a signless type. Every inexact negative quotient is then too large by 2^64.
// Where: createConst, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Likelihood: rare
// Needs: an integer of more than 64 bits
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %arg0 = -2, %arg1 = 3
// Right: the source gives -2
// Wrong: the target gives 18446744073709551614
// Guard: Extend the constant with its sign, or subtract 1.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/206249

func.func @f(%arg0: i128, %arg1: i128) -> i128 {
  %0 = arith.floordivsi %arg1, %arg0 : i128
  return %0 : i128
}
