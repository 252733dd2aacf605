// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant-to-float (tosa::CastOp::fold)
// Without guard: not-from-bool
// Fault: miscompile: the target must equal the source; got -1.0 for 1.0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// the source gives [1.0, 1.0]
// the target gives [-1.0, -1.0]
// they first differ at [0]: the source has 1.0 from %0[0], and the target -1.0 from %cst_0[0]

// CHECK-LABEL: func.func @tosa_cast_integer_constant_to_float
// CHECK-NOT: dense<-1.000000e+00> : tensor<2xf16>{{.*}}{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @tosa_cast_integer_constant_to_float() -> tensor<2xf16> {
  %cst = arith.constant dense<true> : tensor<2xi1>
  %0 = tosa.cast %cst : (tensor<2xi1>) -> tensor<2xf16>
  return %0 : tensor<2xf16>
}
