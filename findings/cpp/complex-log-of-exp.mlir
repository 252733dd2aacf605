// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: LogOp::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got (0x3F333333,4.0) for (0x3F333333,0xC0121FB5)
// Checked against the models of: 21
// Title: `complex.log` of `complex.exp` folds to the operand
// Cause: `log(exp(z))` folds to `z`, though the logarithm brings the imaginary part within pi of zero.
// Where: LogOp::fold, lib/Dialect/Complex/IR/ComplexOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 21 shows it; 22 shows it; main does not show it
// Input: %x = (0x3F333333,4.0)
// Right: the source gives (0x3F333333,0xC0121FB5)
// Wrong: the target gives (0x3F333333,4.0)
// Guard: before line 319: if (!arith::bitEnumContainsAll(getFastmath(), arith::FastMathFlags::fast)) return {};
// Upstream: https://github.com/llvm/llvm-project/pull/212781

// CHECK-LABEL: func.func @LogOp__fold
// CHECK-NOT: return %arg0 : complex<f32>
// CHECK: {{^}}  }
func.func @LogOp__fold(%x: complex<f32>) -> complex<f32> {
  %0 = "complex.exp"(%x) : (complex<f32>) -> (complex<f32>)
  %1 = "complex.log"(%0) : (complex<f32>) -> (complex<f32>)
  return %1 : complex<f32>
}
