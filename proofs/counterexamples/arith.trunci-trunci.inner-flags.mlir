// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.trunci-trunci (TruncIOp::fold)
// Without guard: inner-flags
// Fault: miscompile: the target must not be more poisonous than the source; got poison for -1
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/216315
// %x = -257
// the source gives -1
// the target gives poison

// CHECK-LABEL: func.func @arith_trunci_trunci
// CHECK-NOT: arith.trunci %arg0 overflow<nuw> : i16 to i8{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : i8
// CHECK: {{^}}  }
func.func @arith_trunci_trunci(%x: i16) -> i8 {
  %0 = arith.trunci %x : i16 to i9
  %1 = arith.trunci %0 overflow<nuw> : i9 to i8
  return %1 : i8
}
