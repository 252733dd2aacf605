// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: index.ceildivs-constants (CeilDivSOp::fold)
// Without guard: negatable
// Fault: miscompile: the target must equal the source; got 4611686018427387904 for -4611686018427387904
// Needs: huge
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/223127
// the source gives -4611686018427387904
// the target gives 4611686018427387904

// CHECK-LABEL: func.func @index_ceildivs_constants
// CHECK-NOT: .constant 4611686018427387904{{( : index)?}}{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @index_ceildivs_constants() -> index {
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %c2 = arith.constant 2 : index
  %0 = index.ceildivs %c-9223372036854775808, %c2
  return %0 : index
}
