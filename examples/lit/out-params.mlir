// RUN: mlir-opt %s --buffer-results-to-out-params=modify-public-functions | FileCheck %s

// CHECK-LABEL: @fresh
func.func @fresh() -> memref<4xi8> {
  %0 = memref.alloc() : memref<4xi8>
  return %0 : memref<4xi8>
}
