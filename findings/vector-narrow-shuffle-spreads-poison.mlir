// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 at [3] is 0 in the source, and poison in the target
// Title: Rewriting a narrow `vector.bitcast` spreads the poison of lane 0
// Cause: The shuffles that replace a bitcast fill unused places with lane 0 and mask it to zero, so its poison reaches unrelated lanes.
// Where: BitCastRewriter::precomputeMetadata, lib/Dialect/Vector/Transforms/VectorEmulateNarrowType.cpp
// Likelihood: rare
// Needs: poison
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %v = [poison, 2, 2]
// Right: the source gives [poison, poison, 32, 0]
// Wrong: the target gives [poison, poison, 32, poison]
// Guard: Fill an unused place with a lane that the same result reads anyway.
// Upstream: no report found

func.func @f(%v: vector<3xi8>) -> vector<4xi16> {
  %narrow = vector.bitcast %v : vector<3xi8> to vector<4xi6>
  %r = arith.extui %narrow : vector<4xi6> to vector<4xi16>
  return %r : vector<4xi16>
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
