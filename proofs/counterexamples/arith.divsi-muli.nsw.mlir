// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.divsi-muli (DivSIOp::fold (foldDivMul))
// Without guard: nsw
// Fault: miscompile: the target must equal the source; got 64 for -64
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: none
// %x = 2
// %y = 64
// the source gives -64
// the target gives 64

// CHECK-LABEL: func.func @arith_divsi_muli
// CHECK-NOT: return %arg1 : i8
// CHECK: {{^}}  }
func.func @arith_divsi_muli(%x: i8, %y: i8) -> i8 {
  %0 = arith.muli %x, %y : i8
  %1 = arith.divsi %0, %x : i8
  return %1 : i8
}
