// RUN: mlir-opt %s --tosa-to-tensor
// Fault: invalid-ir: the pass builds invalid IR: expected type to be 'tensor<1x1x1xf32>' or a rank-reduced version. (size mismatch) 
// Title: `tosa.slice` admits sizes that contradict its type, and lowers to an invalid `extract_slice`
// Cause: The verifier lets constant sizes differ from the shape of the result, and the lowering passes both on.
// Where: SliceOp::verify, lib/Dialect/Tosa/IR/TosaOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the verifier rejects the op
// Wrong: it builds a `tensor.extract_slice` of 1x1x1 elements with the type `tensor<2x1x2xf32>`
// Guard: Compare each constant size with that of the result.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/181889

func.func @f(%arg0: tensor<2x1x3xf32>) -> tensor<2x1x2xf32> {
  %0 = "tosa.const_shape"() <{values = dense<0> : tensor<3xindex>}> : () -> !tosa.shape<3>
  %size = "tosa.const_shape"() <{values = dense<1> : tensor<3xindex>}> : () -> !tosa.shape<3>
  %1 = tosa.slice %arg0, %0, %size : (tensor<2x1x3xf32>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<2x1x2xf32>
  return %1 : tensor<2x1x2xf32>
}
