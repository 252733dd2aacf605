// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0, 0, 0, 0] is -3.4028235e+38 in the source, and -inf in the target
// Title: A `tosa.pad` with the lowest finite float is folded into `max_pool2d`
// Cause: A pad with the lowest finite float is folded into max_pool2d, though it wins over elements of -inf.
// Where: PoolPadFoldAdaptor, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %x = [[[[-inf]]]]
// Right: the source gives [[[[-3.4028235e+38]]]]
// Wrong: the target gives [[[[-inf]]]]
// Runner: on x = -inf, the source prints -3.40282e+38 and the target -inf.
// Guard: For floats, fold only a pad of -inf.
// Upstream: no report found

func.func @f(%x: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %amounts = "tosa.const_shape"() {values = dense<[0, 0, 1, 0, 0, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %lowest = "tosa.const"() {values = dense<-3.40282347E+38> : tensor<1xf32>} : () -> tensor<1xf32>
  %padded = tosa.pad %x, %amounts, %lowest : (tensor<1x1x1x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x2x1x1xf32>
  %r = "tosa.max_pool2d"(%padded) {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x2x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %r : tensor<1x1x1x1xf32>
}
