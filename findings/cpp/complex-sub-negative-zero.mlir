// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: SubOp::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got (-0.0,0.0) for (0.0,0.0)
// Needs: signed-zero
// Checked against the models of: 21
// %x = (-0.0,0.0)
// the source gives (0.0,0.0)
// the target gives (-0.0,0.0)
// Cause: Subtracting a constant zero is dropped whatever its sign, so `-0.0 - -0.0` keeps the sign that it should lose.
// Where: SubOp::fold, lib/Dialect/Complex/IR/ComplexOps.cpp
// Reproduced on: 19, 21, 22, main
// Guard: before line 292: if (llvm::any_of(arrayAttr, [](Attribute part) { return cast<FloatAttr>(part).getValue().isNegative(); })) return {};
// Upstream: no report found

// CHECK-LABEL: func.func @SubOp__fold
// CHECK-NOT: return %arg0 : complex<f32>
// CHECK: {{^}}  }
func.func @SubOp__fold(%x: complex<f32>) -> complex<f32> {
  %cst = complex.constant [-0.0 : f32, 0.0 : f32] : complex<f32>
  %0 = "complex.sub"(%x, %cst) : (complex<f32>, complex<f32>) -> (complex<f32>)
  return %0 : complex<f32>
}
