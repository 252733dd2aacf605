// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `tosa.slice` of poison crashes
// Cause: The fold casts any constant operand to `ElementsAttr`, and the attribute of `ub.poison` is not one.
// Where: SliceOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: poison
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the op is left alone, or folds to poison
// Wrong: the compiler crashes
// Guard: Fold only if the constant is an `ElementsAttr`.
// Upstream: no report found

func.func @f() -> tensor<1x1x1xf32> {
  %0 = ub.poison : tensor<1x1x2xf32>
  %1 = "tosa.const_shape"() <{values = dense<0> : tensor<3xindex>}> : () -> !tosa.shape<3>
  %2 = "tosa.const_shape"() <{values = dense<1> : tensor<3xindex>}> : () -> !tosa.shape<3>
  %3 = tosa.slice %0, %1, %2 : (tensor<1x1x2xf32>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<1x1x1xf32>
  return %3 : tensor<1x1x1xf32>
}
