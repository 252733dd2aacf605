// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant (tosa::CastOp::fold)
// Without guard: not-from-bool
// Fault: miscompile: the target must equal the source; got -1 for 1
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21
// Upstream: https://github.com/llvm/llvm-project/pull/147078
// the source gives [1, 1]
// the target gives [-1, -1]
// they first differ at [0]: the source has 1 from %0[0], and the target -1 from %cst_0[0]

// CHECK-LABEL: func.func @tosa_cast_integer_constant
// CHECK-NOT: dense<-1> : tensor<2xi8>{{.*}}{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @tosa_cast_integer_constant() -> tensor<2xi8> {
  %cst = arith.constant dense<true> : tensor<2xi1>
  %0 = tosa.cast %cst : (tensor<2xi1>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}
