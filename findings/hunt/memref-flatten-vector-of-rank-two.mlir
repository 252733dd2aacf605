// RUN: mlir-opt %s --flatten-memref | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.store' op source memref has lower rank than the vector to store
// Title: `--flatten-memref` flattens the memref under a vector access of rank 2
// Cause: The pass gives each vector access a memref of rank 1, and does not look at the rank of its vector.
// Where: canBeFlattened, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it stores a `vector<2x2xf32>` to a memref of rank 1
// Guard: Leave an access alone if its vector has a rank above 1.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/198625

func.func @f(%m: memref<4x4xf32>, %v: vector<2x2xf32>, %i: index) {
  vector.store %v, %m[%i, %i] : memref<4x4xf32>, vector<2x2xf32>
  return
}
