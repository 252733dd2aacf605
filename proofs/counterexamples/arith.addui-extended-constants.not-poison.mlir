// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.addui-extended-constants (AddUIExtendedOp::fold)
// Without guard: not-poison
// Fault: crash: cast<TypedAttr> needs an attribute with a type, unlike poison or a complex number
// Needs: poison
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183596

// CHECK-LABEL: func.func @arith_addui_extended_constants
// CHECK: return
func.func @arith_addui_extended_constants(%x: i8) -> (i8, i1) {
  %poison = ub.poison : i8
  %0, %1 = arith.addui_extended %poison, %x : i8, i1
  return %0, %1 : i8, i1
}
