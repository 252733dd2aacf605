// RUN: mlir-opt %s --tosa-to-tensor
// Fault: invalid-ir: the pass builds invalid IR: 'tensor.cast' op operand type 'tensor<2x?xi32>' and result type 'tensor<1x1xi32>' are cast incompatible
// Title: Lowering a `tosa.reshape` to rank 0 casts a static size to 1
// Cause: The input is first cast to a shape of ones. If it has a dynamic size beside a static one above 1, the reshape passes its verifier and the cast does not.
// Where: inferReshapeInputType, lib/Conversion/TosaToTensor/TosaToTensor.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it casts `tensor<2x?xi32>` to `tensor<1x1xi32>`
// Guard: Reject a reshape whose count is not a multiple of the static sizes of its input.
// Upstream: no report found

func.func @f(%x: tensor<2x?xi32>) -> tensor<i32> {
  %shape = "tosa.const_shape"() <{values = dense<> : tensor<0xindex>}> : () -> !tosa.shape<0>
  %r = tosa.reshape %x, %shape : (tensor<2x?xi32>, !tosa.shape<0>) -> tensor<i32>
  return %r : tensor<i32>
}
