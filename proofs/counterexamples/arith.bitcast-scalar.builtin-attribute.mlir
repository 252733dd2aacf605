// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.bitcast-scalar (BitcastOp::fold)
// Without guard: builtin-attribute
// Fault: crash: cast<IntegerAttr> needs an IntegerAttr
// Needs: foreign-constant
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/212483

// CHECK-LABEL: func.func @arith_bitcast_scalar
// CHECK: return
func.func @arith_bitcast_scalar() -> i8 {
  %cst = "emitc.constant"() <{value = #emitc.opaque<"2">}> : () -> i8
  %0 = arith.bitcast %cst : i8 to i8
  return %0 : i8
}
