// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant (tosa::CastOp::fold)
// Without guard: not-to-bool
// Fault: miscompile: the target must equal the source; got false for true
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21
// Upstream: https://github.com/llvm/llvm-project/pull/150370
// the source gives [true, true]
// the target gives [false, false]
// they first differ at [0]: the source has true from %0[0], and the target false from %cst_0[0]

// CHECK-LABEL: func.func @tosa_cast_integer_constant
// CHECK-NOT: dense<false> : tensor<2xi1>{{.*}}{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @tosa_cast_integer_constant() -> tensor<2xi1> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = tosa.cast %cst : (tensor<2xi8>) -> tensor<2xi1>
  return %0 : tensor<2xi1>
}
