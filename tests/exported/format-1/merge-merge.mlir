// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Function: merge
// Fault: miscompile: result 0 is 127 in the source, and poison in the target
// Releases with the fault: 22
// %x = -1
// the source gives 127
// the target gives poison

// CHECK: func.func
// CHECK-NOT: @merge(%arg0: i8) -> i8 {{[{]}}{{[[:space:]]+}}%c-128_i8 = arith.constant -128 : i8{{[[:space:]]+}}%0 = arith.addi %arg0, %c-128_i8 overflow<nsw> : i8{{[[:space:]]+}}return %0 : i8{{[[:space:]]+}}}
func.func @merge(%x: i8) -> i8 {
  %a = arith.constant 126 : i8
  %b = arith.constant 2 : i8
  %0 = arith.addi %x, %a overflow<nsw> : i8
  %1 = arith.addi %0, %b overflow<nsw> : i8
  return %1 : i8
}
