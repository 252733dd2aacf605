// RUN: mlir-opt %s --test-vector-sink-patterns
// Fault: miscompile: the target is undefined: an access is out of bounds, in memref.load at the compiler's output
// Title: An extract from a `vector.load` at the position -1 becomes a load out of bounds
// Cause: The position is added to the index of the load, even if it is dynamic. At -1 the extract gives poison, while the new load reads before the buffer.
// Where: ExtractOpFromLoad, lib/Dialect/Vector/Transforms/VectorTransforms.cpp
// Likelihood: rare
// Needs: a position of -1
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %position = -1
// Right: the source gives poison
// Wrong: the target loads `%m[-1]`
// Guard: Rewrite only if each position is known to lie within the vector.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/171198

func.func @f(%m: memref<2xi32>, %position: index) -> i32 {
  %c0 = arith.constant 0 : index
  %0 = vector.load %m[%c0] : memref<2xi32>, vector<2xi32>
  %1 = vector.extract %0[%position] : i32 from vector<2xi32>
  return %1 : i32
}
