// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'arith.minnumf' op operand #0 must be floating-point-like, but got 'i32'
// Title: `vector.multi_reduction` admits a float kind on integers, and becomes an invalid arith op
// Cause: The op's description ties each kind to integers or floats, but its verifier does not. A reduction over unit axes then becomes the arith op of that kind.
// Where: MultiDimReductionOp::verify, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: a kind that does not suit the element type
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the verifier rejects the input
// Wrong: it builds `arith.minnumf` on `i32`
// Guard: Verify the kind against the element type, as `vector.reduction` does.
// Upstream: no report found

func.func @f(%v: vector<1xi32>, %acc: i32) -> i32 {
  %0 = vector.multi_reduction <minnumf>, %v, %acc [0] : vector<1xi32> to i32
  return %0 : i32
}
