// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Rule: arith.made-up
// Without guard: none
// Fault: miscompile: the target must equal the source; got 2 for 0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = 2
// %y = 2
// the source gives 0
// the target gives 2

// CHECK-LABEL: func.func @arith_made_up
// CHECK-NOT: return %arg0 : i8
// CHECK: {{^}}  }
func.func @arith_made_up(%x: i8, %y: i8) -> i8 {
  %0 = arith.subi %x, %y : i8
  return %0 : i8
}
