// RUN: mlir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @widen_twice
func.func @widen_twice(%x: i8) -> i32 {
  %0 = arith.extsi %x : i8 to i16
  %1 = arith.extsi %0 : i16 to i32
  return %1 : i32
}

// CHECK-LABEL: @round_trip
func.func @round_trip(%n: index) -> index {
  %0 = arith.index_cast %n : index to i16
  %1 = arith.index_cast %0 : i16 to index
  return %1 : index
}

// CHECK-LABEL: @widen_once
func.func @widen_once(%x: i8) -> i32 {
  %0 = arith.extui %x : i8 to i32
  return %0 : i32
}
