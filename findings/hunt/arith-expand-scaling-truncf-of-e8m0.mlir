// RUN: mlir-opt %s --arith-expand
// Fault: invalid-ir: the pass builds invalid IR: 'arith.extf' op operand type 'f8E8M0FNU' and result type 'f8E8M0FNU' are cast incompatible
// Title: `--arith-expand` of `scaling_truncf` extends its scale to a type that is no wider
// Cause: The scale is always extended to the type of the input. If that is `f8E8M0FNU` too, the `extf` is invalid.
// Where: ScalingTruncFOpConverter, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Likelihood: contrived
// Needs: an input of the type that is meant for scales
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: it builds an `arith.extf` from `f8E8M0FNU` to `f8E8M0FNU`
// Guard: Extend the scale only to a wider type, and otherwise convert it or leave the op alone.
// Upstream: no report found

func.func @f(%arg0: f8E8M0FNU, %arg1: f8E8M0FNU) -> f4E2M1FN {
  %0 = arith.scaling_truncf %arg1, %arg0 : f8E8M0FNU, f8E8M0FNU to f4E2M1FN
  return %0 : f4E2M1FN
}
