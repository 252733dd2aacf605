// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.cmpf-sitofp (CmpFIntToFPConst)
// Without guard: nonzero-width
// Fault: crash: a signed limit needs a width of at least 1
// Latent: a build without assertions may survive this
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183589

// CHECK-LABEL: func.func @arith_cmpf_sitofp
// CHECK: return
func.func @arith_cmpf_sitofp(%x: i0) -> i1 {
  %0 = arith.sitofp %x : i0 to f32
  %cst = arith.constant 0x00000002 : f32
  %1 = arith.cmpf oeq, %0, %cst : f32
  return %1 : i1
}
