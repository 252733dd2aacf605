// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 at [0] is 21554 in the source, and poison in the target
// Title: Rewriting `bitcast(trunci)` shifts past the width of the source's elements
// Cause: A bitcast of a trunci is assembled in the elements of the trunci's source, so it shifts past their width if the result's are wider.
// Where: RewriteBitCastOfTruncI, lib/Dialect/Vector/Transforms/VectorEmulateNarrowType.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %v = [2, 3, 4, 5]
// Right: the source gives [21554]
// Wrong: the target gives [poison]
// Guard: Extend the source first if the result's elements are wider.
// Upstream: no report found

func.func @f(%v: vector<4xi8>) -> vector<1xi16> {
  %narrow = arith.trunci %v : vector<4xi8> to vector<4xi4>
  %r = vector.bitcast %narrow : vector<4xi4> to vector<1xi16>
  return %r : vector<1xi16>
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
