// RUN: mlir-opt %s --transform-interpreter | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.scalable.insert' op failed to verify that position is a multiple of the source length.
// Title: Lowering a scalable `vector.shape_cast` takes one row length to divide the other
// Cause: The pattern moves pieces as long as the shorter of the two trailing axes. If that does not divide the longer one, a piece straddles two rows.
// Where: ScalableShapeCastOpRewritePattern, lib/Dialect/Vector/Transforms/LowerVectorShapeCast.cpp
// Likelihood: rare
// Needs: scalable trailing axes of which neither divides the other
// Compilers: 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it inserts a `vector<[3]xf32>` at the position 2 of a `vector<[4]xf32>`
// Guard: Move pieces as long as the greatest common divisor of the two trailing sizes.
// Upstream: no report found

func.func @f(%arg0: vector<4x[3]xf32>) -> vector<3x[4]xf32> {
  %0 = vector.shape_cast %arg0 : vector<4x[3]xf32> to vector<3x[4]xf32>
  return %0 : vector<3x[4]xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.lower_shape_cast
    } : !transform.any_op
    transform.yield
  }
}
