// RUN: mlir-opt %s --convert-scf-to-cf
// Fault: miscompile: result 0 is 20 in the source, and 10 in the target
// Title: The lowering of `scf.index_switch` truncates its operand to 32 bits
// Cause: The lowering of scf.index_switch casts its operand to i32, so 2^32 + 1 takes case 1.
// Where: IndexSwitchLowering, lib/Conversion/SCFToControlFlow/SCFToControlFlow.cpp
// Likelihood: rare
// Needs: huge
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %x = -4294967295
// Right: the source gives 20
// Wrong: the target gives 10
// Runner: on x = 4294967297, the source prints 20 once it is inlined and folded, which avoids this lowering, and the target 10.
// Guard: Switch on 64 bits.
// Upstream: https://github.com/llvm/llvm-project/issues/111589

func.func @f(%x: index) -> i32 {
  %r = scf.index_switch %x -> i32
  case 1 {
    %ten = arith.constant 10 : i32
    scf.yield %ten : i32
  }
  default {
    %twenty = arith.constant 20 : i32
    scf.yield %twenty : i32
  }
  return %r : i32
}
