// RUN: mlir-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8,32
// Fault: miscompile: result 0 is 0 in the source, and poison in the target
// Title: Range narrowing makes a shift narrower than its amount
// Cause: The amount only has to fit in the new type. An amount of 15 does fit in `i8`, but a shift of an `i8` by it is poison.
// Where: NarrowElementwise, lib/Dialect/Arith/Transforms/IntRangeOptimizations.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %x = 2, %y = -1
// Right: the source gives 0
// Wrong: the target gives poison
// Guard: Narrow a shift only if its greatest amount is below the new width.
// Upstream: https://github.com/llvm/llvm-project/issues/218191, https://github.com/llvm/llvm-project/pull/218495

func.func @f(%x: i8, %y: i32) -> i32 {
  %c15 = arith.constant 15 : i32
  %wide = arith.extui %x : i8 to i32
  %amount = arith.andi %y, %c15 : i32
  %r = arith.shrui %wide, %amount : i32
  return %r : i32
}
