// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.bitcast-scalar (BitcastOp::fold)
// Without guard: not-poison
// Fault: crash: cast<IntegerAttr> needs an IntegerAttr
// Needs: poison
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20
// Upstream: https://github.com/llvm/llvm-project/pull/125193

// CHECK-LABEL: func.func @arith_bitcast_scalar
// CHECK: return
func.func @arith_bitcast_scalar() -> i8 {
  %poison = ub.poison : i8
  %0 = arith.bitcast %poison : i8 to i8
  return %0 : i8
}
