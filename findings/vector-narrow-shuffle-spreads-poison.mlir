// RUN: mlir-opt %s --transform-interpreter
// Fault: The shuffles that replace a bitcast fill unused places with lane 0 and mask it to zero, so its poison reaches unrelated lanes.
// Where: BitCastRewriter::precomputeMetadata, lib/Dialect/Vector/Transforms/VectorEmulateNarrowType.cpp
// Runner: none, since the difference is poison.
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
