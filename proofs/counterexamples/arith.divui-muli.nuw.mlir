// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.divui-muli (DivUIOp::fold (foldDivMul))
// Without guard: nuw
// Fault: miscompile: the target must equal the source; got -2 for 126
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: none
// %x = 2
// %y = -2
// the source gives 126
// the target gives -2

// CHECK-LABEL: func.func @arith_divui_muli
// CHECK-NOT: return %arg1 : i8
// CHECK: {{^}}  }
func.func @arith_divui_muli(%x: i8, %y: i8) -> i8 {
  %0 = arith.muli %x, %y : i8
  %1 = arith.divui %0, %x : i8
  return %1 : i8
}
