// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: invalid-ir: the pass builds invalid IR: 'arith.muli' op requires the same type for all operands and results
// Title: Lowering a bilinear `tosa.resize` of one pixel multiplies an `i48` by an `i32`
// Cause: The scales are always built as `i32` constants, though a resize of `i16` has a result of `i48`.
// Where: ResizeUnaryConverter, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: an image of one pixel, a result of `i48`
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it builds an `arith.muli` of an `i48` and an `i32`
// Guard: Build the scales in the element type of the result.
// Upstream: no report found

func.func @f(%arg0: tensor<2x1x1x2xi16>) -> tensor<2x1x1x2xi48> {
  %0 = "tosa.const_shape"() <{values = dense<[2, 1, 2, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %1 = "tosa.const_shape"() <{values = dense<0> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %2 = "tosa.resize"(%arg0, %0, %1, %1) <{mode = #tosa.resize_mode<BILINEAR>}> : (tensor<2x1x1x2xi16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1x1x2xi48>
  return %2 : tensor<2x1x1x2xi48>
}
