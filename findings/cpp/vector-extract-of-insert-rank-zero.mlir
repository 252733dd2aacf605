// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ExtractOp::fold
// Without guard: none
// Fault: invalid-ir: a replacement must have the type of the result; got i8 for vector<1xi8>
// Checked against the models of: 21
// Title: `vector.extract` of one lane as a vector folds to a scalar
// Cause: The verifier lets an extract give `vector<1xT>` for a scalar, and the fold replaces it with the scalar that was inserted.
// Where: ExtractOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: an extract that gives `vector<1xT>` for a scalar
// Compilers: 19 shows it; 21 shows it; 22 does not show it; main no longer admits it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: a replacement must have the type of the result; got i8 for vector<1xi8>
// Guard: before line 1676: if (nextInsertOp && nextInsertOp.getValueToStoreType() != extractOp.getType() && nextInsertOp.getNumIndices() == extractedRank) return Value();
// Upstream: https://github.com/llvm/llvm-project/pull/186383

// CHECK-LABEL: func.func @ExtractOp__fold
// CHECK: return
func.func @ExtractOp__fold(%x: i8, %y: vector<i8>) -> vector<1xi8> {
  %0 = "vector.insert"(%x, %y) <{static_position = array<i64>}> : (i8, vector<i8>) -> (vector<i8>)
  %1 = "vector.extract"(%0) <{static_position = array<i64>}> : (vector<i8>) -> (vector<1xi8>)
  return %1 : vector<1xi8>
}
