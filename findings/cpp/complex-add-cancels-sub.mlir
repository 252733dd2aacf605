// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: AddOp::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got (0x00000005,0.0) for (0x7FC00000,0x7FC00000)
// Checked against the models of: 21
// Title: `complex.add` cancels a `complex.sub` without fast-math
// Cause: `b + (a - b)` folds to `a` without any fast-math flag, though the sum may round or be NaN.
// Where: AddOp::fold, lib/Dialect/Complex/IR/ComplexOps.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 shows it; 21 shows it; 22 shows it; main does not show it
// Input: %x = (0xFFFFFFFE,0xFFFFFFFF), %y = (0x00000005,0.0)
// Right: the source gives (0x7FC00000,0x7FC00000)
// Wrong: the target gives (0x00000005,0.0)
// Guard: before line 263: if (getRhs().getDefiningOp<SubOp>() && !arith::bitEnumContainsAll(getFastmath(), arith::FastMathFlags::fast)) return {};
// Upstream: https://github.com/llvm/llvm-project/pull/221384

// CHECK-LABEL: func.func @AddOp__fold
// CHECK-NOT: return %arg1 : complex<f32>
// CHECK: {{^}}  }
func.func @AddOp__fold(%x: complex<f32>, %y: complex<f32>) -> complex<f32> {
  %0 = "complex.sub"(%y, %x) : (complex<f32>, complex<f32>) -> (complex<f32>)
  %1 = "complex.add"(%x, %0) : (complex<f32>, complex<f32>) -> (complex<f32>)
  return %1 : complex<f32>
}
