// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.addi-subi-constant-lhs (AddISubConstantLHS)
// Without guard: no-unsigned-overflow
// Fault: miscompile: the target must not be more poisonous than the source; got poison for -2
// Releases with the rule: 19, 20, 21, 22
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/189164
// %x = 2
// the source gives -2
// the target gives poison

// CHECK-LABEL: func.func @arith_addi_subi_constant_lhs
// CHECK-NOT: arith.subi %{{[^ ,)]+}}, %arg0 overflow<nuw> : i8{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : i8
// CHECK: {{^}}  }
func.func @arith_addi_subi_constant_lhs(%x: i8) -> i8 {
  %c-2 = arith.constant -2 : i8
  %0 = arith.subi %c-2, %x overflow<nuw> : i8
  %c2 = arith.constant 2 : i8
  %1 = arith.addi %0, %c2 overflow<nuw> : i8
  return %1 : i8
}
