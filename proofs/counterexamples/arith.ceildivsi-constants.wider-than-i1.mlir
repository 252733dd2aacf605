// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.ceildivsi-constants (CeilDivSIOp::fold)
// Without guard: wider-than-i1
// Fault: crash: an APInt needs a value that fits its width; got 1 at i1
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @arith_ceildivsi_constants
// CHECK: return
func.func @arith_ceildivsi_constants() -> tensor<2xi1> {
  %cst = arith.constant dense<true> : tensor<2xi1>
  %cst_0 = arith.constant dense<[true, false]> : tensor<2xi1>
  %0 = arith.ceildivsi %cst, %cst_0 : tensor<2xi1>
  return %0 : tensor<2xi1>
}
