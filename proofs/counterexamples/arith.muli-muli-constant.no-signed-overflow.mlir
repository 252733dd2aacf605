// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.muli-muli-constant (MulIMulIConstant)
// Without guard: no-signed-overflow
// Fault: miscompile: the target must not be more poisonous than the source; got poison for -128
// Releases with the rule: 19, 20, 21, 22
// Releases with the fault: 19, 20, 21, 22
// %x = -1
// the source gives -128
// the target gives poison

// CHECK-LABEL: func.func @arith_muli_muli_constant
// CHECK-NOT: arith.muli %arg0, %{{[^ ,)]+}} overflow<nsw> : i8{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : i8
// CHECK: {{^}}  }
func.func @arith_muli_muli_constant(%x: i8) -> i8 {
  %c64 = arith.constant 64 : i8
  %0 = arith.muli %x, %c64 overflow<nsw> : i8
  %c2 = arith.constant 2 : i8
  %1 = arith.muli %0, %c2 overflow<nsw> : i8
  return %1 : i8
}
