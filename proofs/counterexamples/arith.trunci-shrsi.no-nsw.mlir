// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.trunci-shrsi (TruncIShrSIToTrunciShrUI)
// Without guard: no-nsw
// Fault: miscompile: the target must not be more poisonous than the source; got poison for -1
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22
// %x = -2
// the source gives -1
// the target gives poison

// CHECK-LABEL: func.func @arith_trunci_shrsi
// CHECK-NOT: arith.shrui %arg0, %{{[^ ,)]+}} : i16{{[[:space:]]+(%[^=]*= )?}}arith.trunci %{{[^ ,)]+}} overflow<nsw> : i16 to i8{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : i8
// CHECK: {{^}}  }
func.func @arith_trunci_shrsi(%x: i16) -> i8 {
  %c8 = arith.constant 8 : i16
  %0 = arith.shrsi %x, %c8 : i16
  %1 = arith.trunci %0 overflow<nsw> : i16 to i8
  return %1 : i8
}
