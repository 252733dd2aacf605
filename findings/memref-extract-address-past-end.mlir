// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: the target is undefined: memref.subview is given a negative size, in memref.subview
// Title: Extracting the address of a transfer that starts past the end makes a subview of negative size
// Cause: A transfer that starts past the end of its memref, as it may, becomes a subview of a negative size.
// Where: LoadStoreLikeOpRewriter, lib/Dialect/MemRef/Transforms/ExtractAddressComputations.cpp
// Likelihood: rare
// Needs: a transfer that starts past the end
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 4], %i = 5, %pad = 2
// Right: the source gives [2, 2]
// Wrong: the target is undefined: memref.subview is given a negative size, in memref.subview
// Guard: Clamp the offset to the size, or rewrite only transfers that are `in_bounds`.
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
