// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: index.cmp-of-difference (CmpOp::canonicalize)
// Without guard: equality
// Fault: miscompile: the target must equal the source; got true for false
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/issues/216042
// %x = 2
// %y = 3
// the source gives false
// the target gives true

// CHECK-LABEL: func.func @index_cmp_of_difference
// CHECK-NOT: index.cmp ult(%arg0, %arg1){{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : i1
// CHECK: {{^}}  }
func.func @index_cmp_of_difference(%x: index, %y: index) -> i1 {
  %0 = index.sub %x, %y
  %c0 = arith.constant 0 : index
  %1 = index.cmp ult(%0, %c0)
  return %1 : i1
}
