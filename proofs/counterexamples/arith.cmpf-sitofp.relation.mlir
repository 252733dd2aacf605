// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.cmpf-sitofp (CmpFIntToFPConst)
// Without guard: relation
// Fault: crash: convertToIntegerPredicate needs a predicate other than true and false
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @arith_cmpf_sitofp
// CHECK: return
func.func @arith_cmpf_sitofp(%x: i8) -> i1 {
  %0 = arith.sitofp %x : i8 to f32
  %cst = arith.constant 0x00000002 : f32
  %1 = arith.cmpf true, %0, %cst : f32
  return %1 : i1
}
