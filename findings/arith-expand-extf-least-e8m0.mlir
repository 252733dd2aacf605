// RUN: mlir-opt %s --arith-expand=include-f8e8m0=true
// Fault: The expansion of extf turns the least f8E8M0FNU, 2^-127, into zero, which that format does not have.
// Where: F8E8M0ExtFOpConverter, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Runner: on bits = 0, the source prints 5.87747e-39 under --convert-arith-to-apfloat, and the target 0.
// Upstream: no report found

func.func @f(%bits: i8) -> f32 {
  %x = arith.bitcast %bits : i8 to f8E8M0FNU
  %r = arith.extf %x : f8E8M0FNU to f32
  return %r : f32
}
