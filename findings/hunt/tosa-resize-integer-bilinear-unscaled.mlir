// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0, 0, 0, 0] is 4 in the source, and 2 in the target
// Title: An integer bilinear `tosa.resize` by 2/2 is folded away, though it multiplies by 2
// Cause: The fold takes any ratio of 1 for the identity. In that mode an integer result is `scale_y_n * scale_x_n` times the interpolated value, and a later op is meant to divide it. Upstream's own test of the fold expects the wrong result.
// Where: ResizeOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: an integer result that is no wider than the input
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %x = [[[[2], [3]], [[4], [5]]]]
// Right: the source gives [[[[4], [6]], [[8], [10]]]]
// Wrong: the target gives [[[[2], [3]], [[4], [5]]]]
// Guard: Fold a bilinear resize of integers only if both numerators are 1.
// Upstream: no report found

func.func @f(%x: tensor<1x2x2x1xi32>) -> tensor<1x2x2x1xi32> {
  %scale = "tosa.const_shape"() <{values = dense<[2, 2, 1, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %zeros = "tosa.const_shape"() <{values = dense<0> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %0 = "tosa.resize"(%x, %scale, %zeros, %zeros) <{mode = #tosa.resize_mode<BILINEAR>}> : (tensor<1x2x2x1xi32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x2x1xi32>
  return %0 : tensor<1x2x2x1xi32>
}
