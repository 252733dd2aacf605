// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 at [1] is 2 in the source, and poison in the target
// Title: Rewriting a cast of `i2` or `i4` spreads one poison lane to its whole byte
// Cause: A cast from or to i2 or i4 is done on whole bytes, so one poison lane makes all that share its byte poison.
// Where: RewriteAlignedSubByteIntExt and RewriteAlignedSubByteIntTrunc, lib/Dialect/Vector/Transforms/VectorEmulateNarrowType.cpp
// Likelihood: rare
// Needs: poison
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %v = [poison, 2]
// Right: the source gives [poison, 2]
// Wrong: the target gives [poison, poison]
// Guard: Freeze the source before its lanes are packed into bytes.
// Upstream: no report found

func.func @f(%v: vector<2xi4>) -> vector<2xi8> {
  %r = arith.extui %v : vector<2xi4> to vector<2xi8>
  return %r : vector<2xi8>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield
  }
}
