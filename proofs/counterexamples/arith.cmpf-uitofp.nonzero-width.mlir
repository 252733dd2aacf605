// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.cmpf-uitofp (CmpFIntToFPConst)
// Without guard: nonzero-width
// Fault: crash: convertFromAPInt needs a width of at least 1
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183589

// CHECK-LABEL: func.func @arith_cmpf_uitofp
// CHECK: return
func.func @arith_cmpf_uitofp(%x: i0) -> i1 {
  %0 = arith.uitofp %x : i0 to f32
  %cst = arith.constant 0x00000002 : f32
  %1 = arith.cmpf oeq, %0, %cst : f32
  return %1 : i1
}
