// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.broadcast' op dimension mismatch (2 vs. [2])
// Title: A `vector.insert` of a fixed vector along a scalable axis passes the verifier, and becomes an invalid op
// Cause: The verifier compares only the ranks of the inserted vector and the destination. Canonicalization takes their trailing axes to be the same, and builds a broadcast, or on `main` a `shape_cast`.
// Where: InsertOp::verify, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: an inserted vector that differs from the destination in what is scalable
// Compilers: 19 does not show it; 22 shows it; main shows it
// Right: the verifier rejects the input, or the output is valid
// Wrong: it broadcasts `vector<2xi32>` to `vector<1x[2]xi32>`
// Guard: Verify that the inserted vector has the destination's trailing axes, in size and in scalability.
// Upstream: no report found

func.func @f(%x: vector<2xi32>, %y: vector<1x[2]xi32>) -> vector<1x[2]xi32> {
  %0 = vector.insert %x, %y [0] : vector<2xi32> into vector<1x[2]xi32>
  return %0 : vector<1x[2]xi32>
}
