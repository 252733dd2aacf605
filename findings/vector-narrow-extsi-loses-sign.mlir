// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 at [2] is -32 in the source, and 32 in the target
// Title: Rewriting `extsi(bitcast)` of narrow elements loses the sign
// Cause: An extsi of a bitcast to narrow elements assembles them with logical shifts, and so extends them without their sign.
// Where: RewriteExtOfBitCast, lib/Dialect/Vector/Transforms/VectorEmulateNarrowType.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %v = [2, 4, 2]
// Right: the source gives [2, 16, -32, 0]
// Wrong: the target gives [2, 16, 32, 0]
// Runner: on v = [2, 4, 2], the source prints -32 in lane 2 and the target 32.
// Guard: Extend the sign of each assembled element, or rewrite only `extui`.
// Upstream: https://github.com/llvm/llvm-project/pull/199243

func.func @f(%v: vector<3xi8>) -> vector<4xi16> {
  %narrow = vector.bitcast %v : vector<3xi8> to vector<4xi6>
  %r = arith.extsi %narrow : vector<4xi6> to vector<4xi16>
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
