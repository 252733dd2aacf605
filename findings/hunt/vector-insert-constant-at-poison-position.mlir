// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes: SIGABRT
// Title: `vector.insert` into a constant at a dynamic position of -1 writes before its elements
// Cause: The fold makes a constant position static, but then looks for -1 in the adaptor, which still has the old positions. So the value is stored before the list of elements, and overwrites its length or the header of its allocation.
// Where: InsertOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a position of -1 as an operand
// Compilers: 22 shows it; main does not show it
// Right: the insert folds to poison
// Wrong: the compiler crashes
// Guard: Look for -1 in the op's own positions.
// Upstream: https://github.com/llvm/llvm-project/issues/188404, https://github.com/llvm/llvm-project/pull/188508

func.func @f() -> vector<64xf32> {
  %x = arith.constant 2.0 : f32
  %ones = arith.constant dense<1.0> : vector<64xf32>
  %position = arith.constant -1 : index
  %0 = vector.insert %x, %ones [%position] : f32 into vector<64xf32>
  return %0 : vector<64xf32>
}
