// RUN: mlir-opt %s --convert-scf-to-cf
// Fault: The lowering of scf.index_switch casts its operand to i32, so 2^32 + 1 takes case 1.
// Where: IndexSwitchLowering, lib/Conversion/SCFToControlFlow/SCFToControlFlow.cpp
// Runner: on x = 4294967297, the source prints 20 once it is inlined and folded, which avoids this lowering, and the target 10.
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
