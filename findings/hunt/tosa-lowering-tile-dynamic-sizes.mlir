// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: invalid-ir: the pass builds invalid IR: 'tosa.reshape' op expected at most one target dimension to be -1
// Title: Lowering `tosa.tile` with two dynamic sizes builds an invalid `tosa.reshape`
// Cause: The result is reshaped to its own shape with -1 for each dynamic size, and a reshape admits just one -1.
// Where: TileConverter, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it builds a `tosa.reshape` with three sizes of -1
// Guard: Use `tensor.collapse_shape` on each pair of axes.
// Upstream: no report found

func.func @f(%arg0: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %0 = "tosa.const_shape"() <{values = dense<[2, 3, 1]> : tensor<3xindex>}> : () -> !tosa.shape<3>
  %1 = tosa.tile %arg0, %0 : (tensor<?x?x?xf32>, !tosa.shape<3>) -> tensor<?x?x?xf32>
  return %1 : tensor<?x?x?xf32>
}
