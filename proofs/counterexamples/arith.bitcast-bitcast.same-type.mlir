// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.bitcast-bitcast (BitcastOfBitcast)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got bf16 for i16
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20
// Upstream: https://github.com/llvm/llvm-project/pull/148795

// CHECK-LABEL: func.func @arith_bitcast_bitcast
// CHECK: return
func.func @arith_bitcast_bitcast(%x: bf16) -> i16 {
  %0 = arith.bitcast %x : bf16 to f16
  %1 = arith.bitcast %0 : f16 to i16
  return %1 : i16
}
