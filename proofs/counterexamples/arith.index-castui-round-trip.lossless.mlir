// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.index-castui-round-trip (IndexCastUIOfIndexCastUI)
// Without guard: lossless
// Fault: miscompile: the target must equal the source; got -2 for 254
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/issues/90238
// %x = -2
// the source gives 254
// the target gives -2

// CHECK-LABEL: func.func @arith_index_castui_round_trip
// CHECK-NOT: return %arg0 : index
// CHECK: {{^}}  }
func.func @arith_index_castui_round_trip(%x: index) -> index {
  %0 = arith.index_castui %x : index to i8
  %1 = arith.index_castui %0 : i8 to index
  return %1 : index
}
