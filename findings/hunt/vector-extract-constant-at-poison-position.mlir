// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `vector.extract` of a constant at a dynamic position of -1 reads before its elements
// Cause: The fold makes a constant position static, but then looks for -1 in the adaptor, which still has the old positions. So -1 indexes the constant. `main` survives, and gives numbers that the constant does not hold.
// Where: ExtractOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a position of -1 as an operand
// Compilers: 19 does not show it; 22 shows it; main does not show it
// Right: the extract folds to poison
// Wrong: the compiler crashes
// Guard: Look for -1 in the op's own positions.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/188508

func.func @f() -> vector<2xi16> {
  %rows = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi16>
  %position = arith.constant -1 : index
  %0 = vector.extract %rows[%position] : vector<2xi16> from vector<2x2xi16>
  return %0 : vector<2xi16>
}
