// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: SubOp::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got (-0.0,0.0) for (0.0,0.0)
// Checked against the models of: 21
// Title: `complex.sub` of -0.0 is folded away
// Cause: Subtracting a constant zero is dropped whatever its sign, so `-0.0 - -0.0` keeps the sign that it should lose.
// Where: SubOp::fold, lib/Dialect/Complex/IR/ComplexOps.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Input: %x = (-0.0,0.0)
// Right: the source gives (0.0,0.0)
// Wrong: the target gives (-0.0,0.0)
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
