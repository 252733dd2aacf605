// RUN: mlir-opt %s --canonicalize="top-down=false"
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `vector.extract` of a transpose of rank 0 crashes its fold
// Cause: The fold builds a map from the empty permutation, which `getPermutationMap` does not admit. Without assertions it reads the greatest entry of an empty list, so how it fails varies. Top-down canonicalization removes the transpose first, but `--sccp` and `--int-range-optimizations` do not.
// Where: ExtractFromInsertTransposeChainState::handleTransposeOp, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a transpose of rank 0
// Compilers: 22 shows it; main does not show it
// Right: the extract reads `%v`
// Wrong: the compiler crashes, or eats memory
// Guard: Look through a transpose of rank 0 without building a map.
// Upstream: no report found

func.func @f(%v: vector<i32>) -> i32 {
  %0 = vector.transpose %v, [] : vector<i32> to vector<i32>
  %1 = vector.extract %0[] : i32 from vector<i32>
  return %1 : i32
}
