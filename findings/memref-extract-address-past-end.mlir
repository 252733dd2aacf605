// RUN: mlir-opt %s --transform-interpreter
// Fault: A transfer that starts past the end of its memref, as it may, becomes a subview of a negative size.
// Where: LoadStoreLikeOpRewriter, lib/Dialect/MemRef/Transforms/ExtractAddressComputations.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%m: memref<?xi32>, %i: index, %pad: i32) -> vector<2xi32> {
  %r = vector.transfer_read %m[%i], %pad : memref<?xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield
  }
}
