// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: InsertElementOp::fold
// Without guard: none
// Fault: invalid-ir: arith.constant needs a splat for a scalable vector; got vector<[2]xi8>
// Checked against the models of: 21
// Title: `vector.insertelement` folds into a scalable constant that is no splat
// Cause: An element is written into a constant of a scalable type, which can only be a splat.
// Where: InsertElementOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 21 shows it; 22 no longer admits it; main no longer admits it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: arith.constant needs a splat for a scalable vector; got vector<[2]xi8>
// Guard: before line 3200: if (getDestVectorType().isScalable()) return {};
// Upstream: no report found

// CHECK-LABEL: func.func @InsertElementOp__fold
// CHECK: return
func.func @InsertElementOp__fold() -> vector<[2]xi8> {
  %c3 = arith.constant 3 : i8
  %cst = arith.constant dense<2> : vector<[2]xi8>
  %c0 = arith.constant 0 : i8
  %0 = "vector.insertelement"(%c3, %cst, %c0) : (i8, vector<[2]xi8>, i8) -> (vector<[2]xi8>)
  return %0 : vector<[2]xi8>
}
