// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.select-to-extui (SelectToExtUI)
// Without guard: signless
// Fault: invalid-ir: arith.extui needs its result to be scalar or vector or tensor of signless integer; got si8
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_select_to_extui
// CHECK: return
func.func @arith_select_to_extui(%x: i1) -> si8 {
  %c1 = "emitc.constant"() <{value = 1 : si8}> : () -> si8
  %c0 = "emitc.constant"() <{value = 0 : si8}> : () -> si8
  %0 = arith.select %x, %c1, %c0 : si8
  return %0 : si8
}
