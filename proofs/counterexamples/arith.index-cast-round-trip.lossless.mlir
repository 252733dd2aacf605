// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.index-cast-round-trip (IndexCastOfIndexCast)
// Without guard: lossless
// Fault: miscompile: the target must equal the source; got 128 for -128
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/issues/90296
// %x = 128
// the source gives -128
// the target gives 128

// CHECK-LABEL: func.func @arith_index_cast_round_trip
// CHECK-NOT: return %arg0 : index
// CHECK: {{^}}  }
func.func @arith_index_cast_round_trip(%x: index) -> index {
  %0 = arith.index_cast %x : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}
